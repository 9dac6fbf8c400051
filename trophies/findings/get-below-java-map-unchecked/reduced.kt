// TCE_PORTABLE
// TARGET_BACKEND: JVM
abstract class A<T> : java.util.TreeMap<T, String>()
class B : A<String>() { override fun get(key: String): String? = "s" }
fun box(): String {
    val b: MutableMap<String, String> = B()
    val x: MutableMap<*, *> = b
    x.get(Any())
    return "OK"
}
