class Job(private val input: String) {
    fun attempt(): Result<Int> = runCatching { input.toInt() }
}

fun <T> Result<Result<T>>.flatten(): Result<T> = fold({ it }, { Result.failure(it) })

fun describe(result: Result<Int>? = null): String =
    result?.map { it + 1 }?.recover { -1 }?.getOrNull().toString()

fun box(): String {
    val jobs = listOf(Job("41"), Job("x"))
    val nested = jobs.map { runCatching(it::attempt) }
    if (!nested.all(Result<*>::isSuccess)) return "the outer result failed"
    val text = nested.joinToString { describe(it.flatten()) } + " " + describe()
    return if (text == "42, -1 null") "OK" else text
}
