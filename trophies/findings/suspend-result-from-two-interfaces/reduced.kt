// TCE_PORTABLE
import kotlin.coroutines.*
@JvmInline value class V(val x: Any)
fun await(block: suspend () -> Any?): Any? {
    var result: Any? = null
    block.startCoroutine(Continuation(EmptyCoroutineContext) { result = it.getOrThrow() })
    return result
}
interface I { suspend fun g(): V }
interface J<T> { suspend fun g(): T }
class A : I, J<V> { override suspend fun g(): V = V("any") }
fun box(): String {
    val a: I = A()
    val result: Any? = await { a.g() }
    return if (result == V("any")) "OK" else "Fail"
}
