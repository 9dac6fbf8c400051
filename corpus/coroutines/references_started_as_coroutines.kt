import kotlin.coroutines.*

class Scale(private val factor: Long) {
    suspend operator fun invoke(value: Int): Long = suspendCoroutine { it.resume(value * factor) }
}

suspend fun <T, R> List<T>.mapEach(transform: suspend (T) -> R): List<R> = map { transform(it) }

suspend fun Long.describe(unit: String = "m") = "$this$unit"

fun box(): String {
    var text = ""
    val finish = Continuation<Any>(EmptyCoroutineContext) { text += it.getOrThrow() }
    suspend { listOf(1, 2).mapEach(Scale(5)::invoke).mapEach(Long::describe) }.startCoroutine(finish)
    Scale(7)::invoke.startCoroutine(3, finish)
    return if (text == "[5m, 10m]21") "OK" else text
}
