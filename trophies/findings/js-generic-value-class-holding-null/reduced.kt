// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
@JvmInline value class G<T>(val x: T)
fun f(): G<String?>? = G<String?>(null)
fun box(): String {
    val r: G<String?>? = f()
    verify(r, G<String?>(null))
    return "OK"
}
