// TCE_MUST_COMPILE
// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I<T> { void h(T a); }
// FILE: main.kt
interface J : I<Int> { override fun h(a: Int) {} }
class A : I<Int>, J
fun box() = "OK"
