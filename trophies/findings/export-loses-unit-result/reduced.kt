// TCE_PORTABLE
interface I { fun f(): Any? }
class A : I { override fun f() {} }
fun box(): String {
    val a: I = A()
    val x: Any? = a.f()
    return if (x == Unit) "OK" else "Fail"
}
