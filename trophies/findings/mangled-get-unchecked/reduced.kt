// TCE_PORTABLE
@JvmInline value class V(val x: String)
abstract class A<T> : Map<T, V> by (mutableMapOf<String, V>("s" to V("s")) as Map<T, V>) {
    abstract override fun get(key: T): V?
}
class B : A<String>() { override fun get(key: String): V? = V("s") }
fun box(): String {
    val b: Map<String, V> = B()
    val y: Map<*, *> = b
    y.get(null)
    return "OK"
}
