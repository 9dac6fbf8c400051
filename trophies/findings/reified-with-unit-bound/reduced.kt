// TCE_PORTABLE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
class H {
    inline fun <reified T : Unit?> f(a: T): T {
        verify(a as Any? as T, null)
        return a
    }
}
fun box(): String {
    val h: H? = H()
    val r: Unit? = h?.f<Unit?>(null)
    verify(r, null)
    return "OK"
}
