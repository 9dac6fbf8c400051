suspend fun f() = 0
suspend inline fun g(x: (Int) -> Int): Int { try { A(return x(0)) } finally { f() } }
suspend fun h(): Int = g { return 0 }
class A(y: Any)
