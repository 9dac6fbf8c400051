// TCE_PORTABLE
@JvmInline value class V(val x: String)
class A<T : V> : Collection<T> by (mutableListOf<V>(V("s")) as Collection<T>) {
    override fun contains(element: T): Boolean = true
}
fun box(): String {
    val a: Collection<V> = A<V>()
    val y: Any? = a.contains(V("s"))
    return if (y == true) "OK" else "Fail"
}
