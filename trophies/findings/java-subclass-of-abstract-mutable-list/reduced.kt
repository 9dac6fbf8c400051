// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: B.java
public abstract class B extends A {}
// FILE: main.kt
abstract class A : AbstractMutableList<String>()
fun box() = "OK"
