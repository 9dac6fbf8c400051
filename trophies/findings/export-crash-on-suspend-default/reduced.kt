// TCE_PORTABLE
open class A { open suspend fun f(a: Int = 1) = "s" }
interface I<T> { suspend fun f(a: Int): T = TODO() }
open class B : I<String>, A() { override suspend fun f(a: Int) = "s" }
class C : B() { override suspend fun f(a: Int) = "s" }
suspend fun g() = B().f()
fun box() = "OK"
