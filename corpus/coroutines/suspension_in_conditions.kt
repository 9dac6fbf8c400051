import kotlin.coroutines.*

class Feed(private val values: Iterator<Int>) {
    suspend fun next(): Int = suspendCoroutine { it.resume(values.next()) }

    suspend fun classify(): String = when (next()) {
        next() -> "same"
        in next()..next() -> "between"
        else -> if (next() > 0 && next() > 0 || next() == 7) "lucky" else "plain"
    }
}

fun box(): String {
    val feed = Feed(listOf(1, 3, 3, 1, 5, 0, 4, 6, 1, 9, 0, 1, 2, 0, 7, 0).iterator())
    var text = ""
    suspend {
        while (feed.next() != 0) text += feed.classify() + ";"
    }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    return if (text == "same;between;lucky;") "OK" else text
}
