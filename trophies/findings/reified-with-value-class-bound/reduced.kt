// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
@JvmInline value class V(val x: String?)
inline fun <reified T : V> f(a: T): T {
    verify(a as Any? as T, V(null))
    return a
}
fun box(): String {
    val r: V = f<V>(V(null))
    verify(r, V(null))
    return "OK"
}
