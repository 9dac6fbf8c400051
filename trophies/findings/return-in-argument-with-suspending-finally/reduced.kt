suspend fun f() = 0
suspend inline fun g(x: (Int) -> Int): Int { try { return x(0) } finally { f() } }
suspend fun h(): Int = g { A().k(return 10) }
class A { fun k(y: Nothing): Nothing = TODO() }
