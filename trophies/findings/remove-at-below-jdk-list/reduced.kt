// TCE_PORTABLE
// TARGET_BACKEND: JVM
abstract class A<T> : java.util.AbstractList<T>()
class B : A<String>() {
    override val size: Int get() = TODO()
    override fun get(index: Int): String = TODO()
    override fun removeAt(index: Int): String = "s"
}
fun box(): String {
    val b = B()
    b.removeAt(1)
    return "OK"
}
