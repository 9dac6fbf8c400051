@JvmInline
value class Parser<out T>(val run: (String) -> Pair<T, String>?) {
    inline fun <R> map(crossinline transform: (T) -> R) = Parser { input ->
        run.invoke(input)?.let { (value, rest) -> transform(value) to rest }
    }

    operator fun invoke(input: String): T? = run.invoke(input)?.first
}

infix fun <T> Parser<T>.or(other: Parser<T>) = Parser { run.invoke(it) ?: other.run.invoke(it) }

fun letter(expected: Char) = Parser { if (it.startsWith(expected)) expected to it.drop(1) else null }

fun box(): String {
    val bit = letter('y').map { true } or letter('n').map { false }
    val results = listOf("yes", "no", "?").map(bit::invoke)
    return if (results == listOf(true, false, null)) "OK" else results.toString()
}
