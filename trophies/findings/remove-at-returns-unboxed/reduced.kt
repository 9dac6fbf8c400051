// TCE_PORTABLE
@JvmInline value class V(val x: Any)
class A : MutableList<V> by mutableListOf<V>(V("any")) { override fun removeAt(index: Int): V = V("any") }
fun box(): String {
    val a: MutableList<V> = A()
    val result: Any? = a.removeAt(1)
    return if (result == V("any")) "OK" else "Fail"
}
