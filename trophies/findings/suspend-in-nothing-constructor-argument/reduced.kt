import kotlin.coroutines.*
suspend fun f(): Nothing = A<Nothing>(suspendCoroutine {})?.g() ?: TODO()
class A<V>(var x: V) { fun g() = x }
