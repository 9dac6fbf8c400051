import kotlin.coroutines.*

suspend fun fail(code: Int): Nothing = suspendCoroutine { it.resumeWithException(IllegalStateException("e$code")) }

suspend fun recover(log: MutableList<String?>): Int = try {
    try {
        fail(1)
    } catch (e: IllegalArgumentException) {
        -1
    } finally {
        log += runCatching { fail(2) }.exceptionOrNull()?.message
    }
} catch (e: IllegalStateException) {
    log += e.message
    fail(3)
}

fun box(): String {
    val log = mutableListOf<String?>()
    ::recover.startCoroutine(log, Continuation(EmptyCoroutineContext) { log += it.exceptionOrNull()?.message })
    return if (log == listOf("e2", "e1", "e3")) "OK" else log.toString()
}
