import kotlin.coroutines.*

interface Service<T> {
    suspend fun fetch(key: String, retries: Int = 1): T
    suspend fun fetchBoth(a: String, b: String) = fetch(a) to fetch(b, 2)
}

object Lengths : Service<Int> {
    override suspend fun fetch(key: String, retries: Int): Int = suspendCoroutine { it.resume(key.length * retries) }
}

class Proxy(target: Service<Int>) : Service<Int> by target {
    override suspend fun fetch(key: String, retries: Int) = -retries
}

fun box(): String {
    var text = ""
    suspend { Proxy(Lengths).run { "${fetch("x")} ${fetchBoth("ab", "cde")}" } }
        .startCoroutine(Continuation(EmptyCoroutineContext) { text = it.getOrThrow() })
    return if (text == "-1 (2, 6)") "OK" else text
}
