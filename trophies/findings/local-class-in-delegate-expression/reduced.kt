// TCE_MUST_COMPILE
interface I
fun box(): String {
    object : I by (when { else -> { class A : I; A() } }) {}
    return "OK"
}
