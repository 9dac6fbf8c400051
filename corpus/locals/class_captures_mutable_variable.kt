abstract class Step(val size: Int) {
    abstract fun take(): Int
}

fun box(): String {
    var position = 1L
    open class Forward(size: Int = position.toInt() + 1) : Step(size) {
        override fun take(): Int {
            position += size
            return size
        }
    }
    class Leap : Forward(10) {
        override fun take() = super.take() + Forward().take()
    }

    val walked = Forward().take() + Leap().take()
    return if (walked == 26 && position == 27L) "OK" else "$walked $position"
}
