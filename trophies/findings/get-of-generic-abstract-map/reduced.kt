// TCE_PORTABLE
abstract class A<T> : Map<T, String>
class B : A<String>() {
    override fun isEmpty(): Boolean = TODO()
    override fun containsKey(key: String): Boolean = TODO()
    override fun containsValue(value: String): Boolean = TODO()
    override fun get(key: String): String? = "s"
    override val size: Int get() = TODO()
    override val keys: Set<String> get() = TODO()
    override val values: Collection<String> get() = TODO()
    override val entries: Set<Map.Entry<String, String>> get() = TODO()
}
fun box(): String {
    val b = B()
    b.get("s")
    return "OK"
}
