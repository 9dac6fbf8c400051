// TCE_PORTABLE
abstract class A {
    var q: Unit
        get() = Unit
        set(x) {}
}
interface I { val q: Unit }
class B : I, A()
