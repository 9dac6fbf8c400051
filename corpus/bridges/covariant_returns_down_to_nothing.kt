interface Producer {
    fun produce(): Any?
    val spare: Any? get() = null
}

open class Numbers : Producer {
    override fun produce(): Number = 1
}

open class Ints : Numbers() {
    override fun produce(): Int = super.produce().toInt() + 1
    override var spare: Char = 's'
}

class Broken : Ints() {
    override fun produce(): Nothing = throw IllegalStateException("broken")
}

class Silent : Producer {
    override fun produce() {}
}

fun box(): String {
    val results = listOf(Numbers(), Ints(), Broken(), Silent()).map { runCatching(it::produce).getOrDefault(it.spare) }
    return if (results == listOf(1, 2, 's', Unit)) "OK" else "${results.take(3)}"
}
