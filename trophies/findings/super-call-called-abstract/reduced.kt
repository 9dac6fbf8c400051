// TCE_MUST_COMPILE
abstract class A { open fun f(): String = "s" }
interface I<U> { fun f(): U }
abstract class B : I<String>, A()
class C : B() { override fun f() = super.f() }
fun box() = "OK"
