// TCE_PORTABLE
import kotlin.coroutines.*
fun f(x: suspend () -> Any?): Any? {
    var y: Any? = null
    x.startCoroutine(Continuation(EmptyCoroutineContext) { y = it.getOrThrow() })
    return y
}
interface I { suspend fun g() }
abstract class A : I
class B : A() { override suspend fun g() {} }
fun box(): String {
    val b = B()
    f { b.g() }
    return "OK"
}
