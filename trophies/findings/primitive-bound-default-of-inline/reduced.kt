// TCE_PORTABLE
inline fun <T : Int> f(a: T, b: T = a) = b
