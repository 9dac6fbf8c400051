fun interface I { suspend fun f() }
inline fun g(crossinline x: suspend I.() -> Unit) = object { suspend fun h() = {}.x() }
