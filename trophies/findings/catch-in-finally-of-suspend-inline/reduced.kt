import kotlin.coroutines.*
class A(val x: StringBuilder) {
    suspend inline fun f(y: () -> Char = { ')' }, z: (Int) -> Int): Int {
        try { B().h { return 0 } } finally { try { throw D(0) } catch (a: D) { "own" } }
    }
    suspend fun g(): Int = f { f({ ']' }) { return 0 } }
}
fun box(): String {
    val b = A(StringBuilder())
    b::g.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    return "OK"
}
class B
inline fun B.h(c: B.() -> Nothing): Nothing = c()
open class C : RuntimeException { constructor(d: Throwable?) : super("base", d) }
class D(val e: Any?) : C(null)
