// TCE_MUST_COMPILE
// TCE_PORTABLE
interface I { val p: Unit }
@JvmInline value class A(val x: String) : I { override val p: Unit get() = Unit }
fun box() = "OK"
