fun f(): String {
    for (x in 0..3) try { try { g { _, _ -> continue } } finally { break } } finally {}
    return ""
}
inline fun g(y: (Long, Double) -> Any) = y(0L, 2.0)
