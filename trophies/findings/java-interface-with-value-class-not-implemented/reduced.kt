// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I { default void f(V a) { MainKt.getLog().add("I"); } }
// FILE: main.kt
@JvmInline value class V(val x: String)
val log = mutableListOf<Any?>()
class A : I { override fun f(a: V) { log.add("A") } }
fun box(): String {
    val a: I = A()
    a.f(V("s"))
    return if (log == listOf<Any?>("A")) "OK" else "Fail"
}
