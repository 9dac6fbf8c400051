import kotlin.coroutines.*

fun interface Sink<in T> {
    suspend fun emit(value: T)
}

interface Stream<out T> {
    suspend fun collect(sink: Sink<T>)
}

inline fun <T> stream(crossinline body: suspend Sink<T>.() -> Unit) = object : Stream<T> {
    override suspend fun collect(sink: Sink<T>) = sink.body()
}

inline fun <T, R> Stream<T>.mapNotNull(crossinline transform: suspend (T) -> R?) =
    stream<R> { collect { value -> transform(value)?.let { emit(it) } } }

fun box(): String {
    val seen = mutableListOf<String>()
    val odd = stream { for (n in 1..4) emit(n) }.mapNotNull { if (it % 2 == 1) "n$it" else null }
    suspend { odd.collect(seen::add) }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    return if (seen == listOf("n1", "n3")) "OK" else seen.toString()
}
