interface Transformer {
    fun apply(value: Int, step: (Int) -> Int): Int
}

class Twice(val bias: Int) : Transformer {
    @Suppress("OVERRIDE_BY_INLINE")
    override inline fun apply(value: Int, step: (Int) -> Int) = step(step(value)) + bias
}

fun escape(twice: Twice): Int = twice.apply(1) { if (it > 1) return -it else it * 5 }

fun box(): String {
    val twice = Twice(100)
    val virtual: Transformer = twice
    val results = listOf(virtual.apply(2) { it * it }, twice.apply(3, Int::inc), escape(twice))
    return if (results == listOf(116, 105, -5)) "OK" else results.toString()
}
