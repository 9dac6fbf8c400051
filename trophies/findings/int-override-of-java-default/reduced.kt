// TCE_MUST_COMPILE
// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: I.java
public interface I { default void f(Integer a) {} }
// FILE: main.kt
abstract class A : I { override fun f(a: Int) {} }
class B : A(), I
fun box() = "OK"
