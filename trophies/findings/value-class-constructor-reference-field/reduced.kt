class A(val y: Int) { operator fun plus(x: A) = g(::B)(x).a.y }
fun box(): String {
    A(0) + A(0)
    return "OK"
}
fun g(z: (A) -> B<A>) = z
@JvmInline value class B<V>(val a: V)
