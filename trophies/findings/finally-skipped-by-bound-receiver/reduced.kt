import kotlin.coroutines.*
import kotlin.reflect.KMutableProperty0
var x = 3L
suspend fun <T> f(y: KMutableProperty0<T>, z: T): String {
    val a = y.get()
    y.set(z)
    try { k(C(return ":")::h) } finally { y.set(a) }
}
fun box(): String {
    val b = g { f(::x, 9L) }
    return if (x == 3L) "OK" else b
}
class A<V> : AbstractCoroutineContextElement(B), Continuation<V> {
    object B : CoroutineContext.Key<A<*>>
    var c: Result<V>? = null
    override val context get() = this
    override fun resumeWith(d: Result<V>) { c = d }
}
fun g(e: suspend () -> String): String {
    val v = A<String>()
    e.startCoroutine(v)
    return ""
}
open class C(var w: Nothing)
suspend fun <V> C.h(): V = w
suspend inline fun k(e: suspend () -> Any?): Any? = {}()
