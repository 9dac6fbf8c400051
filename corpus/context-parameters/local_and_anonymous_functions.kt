class Clock(var now: Int) {
    fun tick() = ++now
}

fun box(): String {
    val stamps = mutableListOf<String>()

    context(clock: Clock)
    fun stamp(event: String): () -> Unit = { stamps += "$event@${clock.tick()}" }

    val twice = context(clock: Clock) fun(event: String) {
        stamp(event)()
        context(Clock(clock.now * 10)) { stamp(event) }()
    }
    twice(Clock(1), "a")
    with(Clock(5)) { twice("b") }
    return if (stamps == listOf("a@2", "a@21", "b@6", "b@61")) "OK" else stamps.toString()
}
