open class Tank(capacity: Int) {
    var spills = 0
        protected set

    open var level: Int = 0
        set(value) {
            field = value.coerceAtMost(limit).also { if (it < value) spills++ }
        }

    private val limit = capacity
        get() = run { field - spills }
}

class Doubled : Tank(10) {
    override var level: Int
        get() = super.level * 2
        set(value) {
            super.level += value
        }
}

fun box(): String {
    val tank = Doubled()
    tank.level = 4
    val seen = tank.level++
    tank.level = 0
    return if (seen == 8 && tank.level == 18 && tank.spills == 2) "OK" else "$seen ${tank.level} ${tank.spills}"
}
