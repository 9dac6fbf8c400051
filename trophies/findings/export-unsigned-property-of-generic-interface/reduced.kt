interface I<T> { var x: T }
abstract class A : I<UByte> { fun f() { x = x } }
class B(override var x: UByte) : A()
fun box(): String {
    listOf(B(20u)).onEach { it.f() }
    return "OK"
}
