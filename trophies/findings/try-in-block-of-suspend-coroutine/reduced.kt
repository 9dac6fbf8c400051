import kotlin.coroutines.*
class A {
    var x: Continuation<String>? = null
    suspend inline fun f(): String = suspendCoroutine {
        x = (try { throw B(k<kotlin.coroutines.Continuation<String>>(it)) } catch (y: B) {
            m<kotlin.coroutines.Continuation<String>>(y.d)
        })
    }
    suspend fun g() { f() }
    suspend fun h(z: Boolean) = if (z) g() else Unit
}
fun box(): String {
    val a = A()
    val results = mutableListOf<Any>()
    suspend { results.add(a.h(true)); results.add(a.f()) }.startCoroutine(Continuation(EmptyCoroutineContext) {
        it.getOrThrow()
    })
    for (b in listOf("lost", "kept")) a.x?.resume(b)
    return if (results == listOf(Unit, "kept")) "OK" else "${results.size} results"
}
fun <V> k(c: V): V = c
@Suppress("UNCHECKED_CAST") fun <V> m(c: Any?): V = c as V
class B(val d: Any?) : Throwable()
