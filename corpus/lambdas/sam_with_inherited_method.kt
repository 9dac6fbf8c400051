interface Transform<A, B> {
    fun apply(input: A): B
    operator fun <C> plus(next: Transform<B, C>): Transform<A, C> = Step { next.apply(apply(it)) }
}

fun interface Step<A, B> : Transform<A, B>

fun interface Scorer {
    fun String.score(bonus: Long): Long
}

fun Scorer.best(vararg words: String) = words.maxOf { it.score(1) }

fun box(): String {
    val toText: (Long) -> String = { "n$it" }
    val optional: Step<Long, String>? = toText.let(::Step)
    val chain = Step<String, Long> { word -> Scorer { bonus -> length * 10 + bonus }.best(word, "x") } + optional!!
    val text = chain.apply("abc")
    return if (text == "n31") "OK" else text
}
