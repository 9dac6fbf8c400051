// TCE_PORTABLE
@JvmInline value class V(val x: Int)
@JvmInline value class A(val x: V)
fun q(): A? = A(V(1))
