@JvmInline value class A(val x: String)
fun interface I<T> {
    fun f(y: A): T
    fun g() = I { z: A -> object : I<A> { override fun f(a: A) = a }.f(z) }
}
