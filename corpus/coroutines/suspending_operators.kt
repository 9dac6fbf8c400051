import kotlin.coroutines.*

suspend fun <T> echo(value: T): T = suspendCoroutine { it.resume(value) }

class Remote(var value: Int) {
    suspend operator fun plus(other: Int) = Remote(echo(value + other))
    suspend operator fun compareTo(other: Int) = echo(value - other)
    suspend operator fun component1() = echo(value)
    operator fun iterator() = this
    suspend operator fun hasNext() = this > 0
    suspend operator fun next() = echo(value--)
}

fun box(): String {
    var text = ""
    suspend {
        var remote = Remote(1)
        remote += echo(2)
        val (start) = remote
        for (tick in remote) text += tick * start
    }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    return if (text == "963") "OK" else text
}
