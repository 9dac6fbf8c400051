// TCE_MUST_COMPILE
// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: J.java
public interface J extends I {}
// FILE: main.kt
@JvmInline value class V(val x: String)
interface I : Map<String, V>
class A : J {
    override fun isEmpty(): Boolean = TODO()
    override fun containsKey(key: String): Boolean = TODO()
    override fun containsValue(value: V): Boolean = TODO()
    override fun get(key: String): V? = TODO()
    override val size: Int get() = TODO()
    override val keys: Set<String> get() = TODO()
    override val values: Collection<V> get() = TODO()
    override val entries: Set<Map.Entry<String, V>> get() = TODO()
}
fun box() = "OK"
