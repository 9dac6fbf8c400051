inline fun f(x: () -> Int): Int { try { h((return x())::k) } finally {} }
fun g(): Int {
    f { return 0 }
    return 0
}
inline fun h(y: () -> Any) = 0
fun String.k() = ""
