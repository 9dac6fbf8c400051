var x = 3L
fun f(value: Any) = g(::x)
fun box(): String {
    f(9L)
    return "OK"
}
@JvmInline value class A<V>(val z: V)
inline fun <V> g(a: V, b: A<V> = A(a)) = b.z
