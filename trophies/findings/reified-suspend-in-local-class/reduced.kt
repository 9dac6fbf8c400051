// TCE_PORTABLE
import kotlin.coroutines.*
var paused: Continuation<Unit>? = null
class Finish<T>(var outcome: Result<T>? = null) : Continuation<T> {
    override val context: CoroutineContext get() = EmptyCoroutineContext
    override fun resumeWith(result: Result<T>) { outcome = result }
}
fun <T> await(block: suspend () -> T): T {
    val finish = Finish<T>()
    block.startCoroutine(finish)
    while (finish.outcome == null) paused!!.resume(Unit)
    return finish.outcome!!.getOrThrow()
}
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
fun box(): String {
    class H {
        suspend inline fun <reified T> f(a: T): T {
            verify(a as Any? as T, "s")
            return a
        }
    }
    val h: H = H()
    val r: String = await { h.f<String>("s") }
    verify(r, "s")
    return "OK"
}
