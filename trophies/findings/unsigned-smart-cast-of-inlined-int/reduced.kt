inline fun <T> f(x: T) = when {
    x is UInt -> x ?: 1u
    else -> 0
}
fun g(): String {
    f(0)
    return "OK"
}
