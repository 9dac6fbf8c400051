// TCE_PORTABLE
@JvmInline value class V(val x: Any)
class A : Map<String, V> by mutableMapOf<String, V>("s" to V("any")) {
    override fun get(key: String): V? = V("any")
}
fun box(): String {
    val a: Map<String, V> = A()
    val y: Any? = a.get("s")
    return if (y == V("any")) "OK" else "Fail"
}
