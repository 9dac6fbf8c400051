fun box(): String = g()
inline fun g() = if (0 == h(k { TODO() })) "OK" else ""
fun h(x: suspend () -> Any) = 0
fun k(y: () -> Set<Int>) = {}
