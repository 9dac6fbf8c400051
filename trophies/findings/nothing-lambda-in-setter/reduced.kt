fun box(): String = "OK"
var x: Int
    get() = 0
    set(y) = B().k<Nothing> { TODO() }
interface I<out V> { fun f(): V }
open class A { protected fun <W> g(z: W, vararg a: Int): W = z }
class B : A() {
    private inline fun <V> h(crossinline b: () -> V) = object : I<V> { override fun f(): V = g(b()) }
    fun <V> k(b: () -> V): V = h(b).f()
}
// TCE_MUST_COMPILE
// TCE_NOT_SELF_CHECKING
