// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
fun f(vararg a: Float, b: Float = 2.5f): Float {
    verify(a.size, 2)
    verify(a[1], 2.5f)
    return b
}
fun <P1, P2, P3> use(g: (P1, P2) -> P3, y1: P1, y2: P2): P3 = g(y1, y2)
fun box(): String {
    val r: Float = use<Float, Float, Float>(::f, 2.5f, 2.5f)
    verify(r, 2.5f)
    return "OK"
}
