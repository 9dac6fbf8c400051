fun box(): String = g()
inline fun g(): String {
    {}::h
    return ""
}
fun Any.h() = 0
// TCE_NOT_SELF_CHECKING
