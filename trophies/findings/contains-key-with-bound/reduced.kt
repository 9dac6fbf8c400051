// TCE_PORTABLE
abstract class A<T : Number> : Map<T, String>
class B : A<Int>() {
    override fun isEmpty(): Boolean = TODO()
    override fun containsKey(key: Int): Boolean = true
    override fun containsValue(value: String): Boolean = TODO()
    override fun get(key: Int): String? = TODO()
    override val size: Int get() = TODO()
    override val keys: Set<Int> get() = TODO()
    override val values: Collection<String> get() = TODO()
    override val entries: Set<Map.Entry<Int, String>> get() = TODO()
}
fun box(): String {
    val b = B()
    b.containsKey(1)
    return "OK"
}
