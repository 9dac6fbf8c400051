// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I extends Comparable<V> {}
// FILE: main.kt
@JvmInline value class V(val x: Int)
abstract class A { fun compareTo(other: V) = 1 }
class B : I, A()
fun box(): String {
    B().compareTo(V(1))
    return "OK"
}
// TCE_NOT_SELF_CHECKING
