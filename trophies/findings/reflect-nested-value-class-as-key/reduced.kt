// TCE_PORTABLE
@JvmInline value class V(val x: Int)
@JvmInline value class B(val x: V)
class A : Map<B?, String> by mutableMapOf<B?, String>(B(V(1)) to "s")
