import kotlin.coroutines.*
inline fun f(x: Int, y: Int = 0, z: (Int) -> String = {
    g<Int> {
        try {
            try {
                h()
                throw A()
            } catch (a: ArithmeticException) { throw Error() } finally { h() }
        } catch (a: A) { 0 }
    }.toString().padStart(0, '0')
}, noinline b: (String) -> String = String::reversed,): String = ""
fun <V> g(c: suspend () -> V): V = TODO()
suspend fun h() {}
class A : Exception()
