suspend fun f(): Int = h(h(TODO()::g)::g)
class A(var x: Nothing)
fun <V> A.g(): V = x
suspend inline fun h(y: suspend () -> Nothing): Nothing = y()
