// TCE_PORTABLE
// TCE_MUST_COMPILE
fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError("got $actual") }
interface H<T : Unit> { fun f(a: T): T { return a } }
class K : H<Unit>
fun box(): String {
    val h: H<Unit> = K()
    val r: Unit = h.f(Unit)
    verify(r, Unit)
    return "OK"
}
