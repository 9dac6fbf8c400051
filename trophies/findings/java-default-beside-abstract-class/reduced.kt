// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: J.java
public interface J extends I { default void k() { MainKt.getLog().add("J"); } }
// FILE: main.kt
val log = mutableListOf<Any?>()
interface I { fun k() { log.add("I") } }
abstract class A : I
class B : A(), J
fun box(): String {
    val b = B()
    b.k()
    return if (log == listOf<Any?>("J")) "OK" else "Fail"
}
