fun f(): String {
    for (x in 1..5) g(continue::h)
    return "OK"
}
inline fun g(y: () -> Any) = 0
fun Int.h() = 0
