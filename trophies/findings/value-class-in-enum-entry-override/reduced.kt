// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
@JvmInline value class V(val x: Any)
interface I<T> { fun f(a: T): T }
enum class H : I<V> { A { override fun f(a: V): V = a } }
fun box(): String {
    val h: H = H.A
    val r: V = h.f(V("any"))
    verify(r, V("any"))
    return "OK"
}
