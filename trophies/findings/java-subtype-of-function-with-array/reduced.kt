// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: J.java
public interface J extends I<String> {}
// FILE: main.kt
interface I<T> : suspend () -> Array<T>
class A : J { override suspend fun invoke(): Array<String> = TODO() }
fun box() = "OK"
