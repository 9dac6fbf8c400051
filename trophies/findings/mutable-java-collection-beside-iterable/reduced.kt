// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I extends java.util.Collection<String> {}
// FILE: main.kt
class A : Iterable<String>, I {
    override fun iterator(): MutableIterator<String> = TODO()
    override fun isEmpty(): Boolean = TODO()
    override fun contains(element: String): Boolean = TODO()
    override fun containsAll(elements: Collection<String>): Boolean = TODO()
    override val size: Int get() = TODO()
    override fun add(element: String): Boolean = TODO()
    override fun remove(element: String): Boolean = true
    override fun addAll(elements: Collection<String>): Boolean = TODO()
    override fun removeAll(elements: Collection<String>): Boolean = TODO()
    override fun retainAll(elements: Collection<String>): Boolean = TODO()
    override fun clear(): Unit = TODO()
}
fun box(): String {
    val a: MutableCollection<String> = A()
    val any: MutableCollection<*> = a
    any.remove(Any())
    return "OK"
}
