inline fun <reified E : Enum<E>> f() = enumValues<E>().let {
    A(it)::y.get()[0 + 1 % m(A(it), ::h)::y.get().size]::k
}
fun g(size: Int) = 0
class A<V>(var y: V)
fun <V> h(z: V) = z
fun Any?.k() = 0
fun <V> m(z: V, a: V.() -> V) = z
