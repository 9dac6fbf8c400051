fun box(): String = g()
inline fun g(x: () -> String = fun(): String {
    val y by lazy {}
    y
    return ""
}) = x()
// TCE_NOT_SELF_CHECKING
