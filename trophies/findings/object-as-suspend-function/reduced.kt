import kotlin.coroutines.*
fun box(): String {
    val f: suspend () -> String = object : suspend () -> String { override suspend fun invoke() = "OK" }
    var result = ""
    suspend { f() }.startCoroutine(Continuation(EmptyCoroutineContext) { result = it.getOrThrow() })
    return result
}
