// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: A.java
public final class A implements I { public V g() { return (V) MainKt.getAnswer(); } }
// FILE: main.kt
@JvmInline value class V(val x: String)
val answer: Any? = V("s")
interface I { fun g(): Any? }
fun box(): String {
    val a = A()
    a.g()
    return "OK"
}
