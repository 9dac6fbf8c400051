// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
@JvmInline value class V(val x: String)
fun box(): String {
    var captured: String = "s"
    class C(val a: String, b: V) {
        init {
            verify(b, V("s"))
            verify(captured, "s")
        }
    }
    val r: String = C("s", V("s")).a
    verify(r, "s")
    return "OK"
}
