// TCE_PORTABLE
abstract class A<T> : AbstractMap<T, String>()
class B : A<String>() {
    override fun get(key: String): String? = "s"
    override val entries: Set<Map.Entry<String, String>> get() = TODO()
}
fun box(): String {
    val b = B()
    b.get("s")
    return "OK"
}
