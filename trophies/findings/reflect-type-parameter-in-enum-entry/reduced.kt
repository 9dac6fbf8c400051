// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
interface I { fun <T> f(a: T): T }
enum class H : I { A { override fun <T> f(a: T): T = a } }
fun box(): String {
    val h: H = H.A
    val r: String = h.f<String>("s")
    verify(r, "s")
    return "OK"
}
