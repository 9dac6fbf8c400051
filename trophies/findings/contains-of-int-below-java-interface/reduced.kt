// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I extends java.util.Collection<Integer> {}
// FILE: main.kt
abstract class A : I
class B : A() {
    override fun iterator() = TODO()
    override fun isEmpty() = TODO()
    override fun contains(element: Int) = true
    override fun containsAll(elements: Collection<Int>) = TODO()
    override val size get() = 0
    override fun add(element: Int) = TODO()
    override fun remove(element: Int) = TODO()
    override fun addAll(elements: Collection<Int>) = TODO()
    override fun removeAll(elements: Collection<Int>) = TODO()
    override fun retainAll(elements: Collection<Int>) = TODO()
    override fun clear() = TODO()
}
fun box(): String {
    B().contains(1)
    return "OK"
}
// TCE_NOT_SELF_CHECKING
