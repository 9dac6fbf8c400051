// TCE_PORTABLE
@JvmInline value class V(val x: IntArray)
class A<T : V>(y: T)
