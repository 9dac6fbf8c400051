class Door(val name: String) {
    fun open() = "open $name"
    fun close() = "close $name"
}

fun knock() = "knock"

fun box(): String {
    val front = Door("front")
    val back = Door("back")
    if (front::open != front::open || front::open == back::open) return "bound"
    if (Door::open == Door::close || Door::name != Door::name) return "unbound"
    val actions = listOf(front::open, back::close, ::knock)
    val text = actions.joinToString { it.name + "=" + it() }
    return if (text == "open=open front, close=close back, knock=knock") "OK" else text
}
