suspend inline fun f(x: (Int) -> Int): Int { try { return x(0) } finally { k() } }
suspend fun g(): Int = f { return 0 }
fun h() = true
inline fun k() = if (h()) 0 else try {} finally {}
