// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I extends java.util.Map<String, String> {}
// FILE: main.kt
abstract class A : I
class B : A() {
    override fun isEmpty(): Boolean = TODO()
    override fun containsKey(key: String): Boolean = true
    override fun containsValue(value: String): Boolean = TODO()
    override fun get(key: String): String? = TODO()
    override val size: Int get() = TODO()
    override val keys: MutableSet<String> get() = TODO()
    override val values: MutableCollection<String> get() = TODO()
    override val entries: MutableSet<MutableMap.MutableEntry<String, String>> get() = TODO()
    override fun put(key: String, value: String): String? = TODO()
    override fun remove(key: String): String? = TODO()
    override fun putAll(from: Map<out String, String>): Unit = TODO()
    override fun clear(): Unit = TODO()
}
fun box(): String {
    val b: MutableMap<String, String> = B()
    val any: MutableMap<*, *> = b
    any.containsKey(null)
    return "OK"
}
