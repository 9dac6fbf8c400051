// TCE_PORTABLE
abstract class A<T> : Collection<T> by (mutableListOf<String>("s") as Collection<T>) {
    override fun contains(element: T): Boolean = true
}
abstract class B : A<String>()
class C : B() { override fun contains(element: String): Boolean = super.contains(element) }
fun box(): String {
    val c = C()
    c.contains("s")
    return "OK"
}
