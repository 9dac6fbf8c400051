@JvmInline
value class Done(val marker: Unit?)

@JvmInline
value class Switch(val on: Boolean) {
    operator fun not() = Switch(!on)
    inline fun whenOn(action: () -> Unit): Done? = if (on) Done(action()) else null
}

class Lamp {
    var switch = Switch(false)
        set(value) {
            field = if (field == value) !value else value
        }
}

fun box(): String {
    val lamp = Lamp()
    var flashes = 0
    val results = List(3) {
        lamp.switch = Switch(true)
        lamp.switch.whenOn { flashes++ }
    }
    return if (flashes == 2 && results == listOf(Done(Unit), null, Done(Unit))) "OK" else "$flashes"
}
