inline fun <T, R> T.pipe(step: (T) -> R): R = step(this)

fun sum(a: Long, b: Int, c: Long) = a + b + c

fun evaluate(input: String): Long {
    return 1000L + sum(
        input.length.toLong(),
        input.pipe { it.toIntOrNull() ?: return -1L },
        input.pipe outer@{ text ->
            text.forEach { if (it == '0') return@outer 0L else if (it == '9') return 9L }
            100L
        },
    )
}

fun box(): String {
    val results = listOf("x", "10", "19", "5").map(::evaluate)
    return if (results == listOf(-1L, 1012L, 9L, 1106L)) "OK" else results.toString()
}
