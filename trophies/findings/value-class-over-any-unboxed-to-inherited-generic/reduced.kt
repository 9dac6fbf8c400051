// TCE_PORTABLE
@JvmInline value class V(val x: Any)
interface I<T> { fun p(c: T) {} }
class A : I<V>
fun box(): String {
    val a = A()
    a.p(V("any"))
    return "OK"
}
