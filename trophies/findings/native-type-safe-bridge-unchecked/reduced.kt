// TCE_PORTABLE
interface I<T> { fun containsKey(x: T): Boolean }
class A : I<String>, Map<String, String> by mutableMapOf<String, String>("s" to "s") {
    override fun containsKey(x: String): Boolean = true
}
fun box(): String {
    val a: Map<String, String> = A()
    val y: Map<*, *> = a
    y.containsKey(Any())
    return "OK"
}
