// TCE_PORTABLE
interface I { val size: Any? }
abstract class A : Collection<String>
class B : A(), I {
    override fun iterator(): Iterator<String> = TODO()
    override fun isEmpty(): Boolean = TODO()
    override fun contains(element: String): Boolean = TODO()
    override fun containsAll(elements: Collection<String>): Boolean = TODO()
    override val size: Int get() = 1
}
fun box(): String {
    val b = B()
    b.size
    return "OK"
}
