// TCE_PORTABLE
// TCE_MUST_COMPILE
class A
class B<T>(var x: T) {
    operator fun getValue(y: Any?, z: Any) = x
    operator fun setValue(y: Any?, z: Any, a: T) {}
}
fun f() { var b by (h<B<A?>>(B(null), ::g)) }
fun box(): String = "OK"
inline fun <reified V> g(x: Any?, c: Int = 0, d: (Any?) -> Any? = { it }): V = d(x) as V
inline fun <V> h(x: V, d: (Any?) -> V): V = d(x)
// TCE_NOT_SELF_CHECKING
