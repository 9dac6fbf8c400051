interface Binary<T> {
    operator fun invoke(left: T, right: T): T
}

enum class Operation(val symbol: Char, val identity: Int = 0) : Binary<Int> {
    ADD('+') {
        override fun invoke(left: Int, right: Int) = left + right
    },
    MULTIPLY('*', identity = 1) {
        override fun invoke(left: Int, right: Int) = left * right
    };

    companion object {
        fun of(symbol: Char) = entries.first { it.symbol == symbol }
    }
}

fun box(): String {
    val results = "+*".map(Operation::of).map { listOf(2, 3, 4).fold(it.identity, it::invoke) }
    val last = Operation.valueOf("MULTIPLY")
    return if (results == listOf(9, 24) && last.ordinal == 1) "OK" else "$results $last"
}
