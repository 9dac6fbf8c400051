fun f(): String {
    g {}
    return "OK"
}
inline fun g(crossinline x: () -> Any) = object { init { x() } }::h
fun Any?.h() = 0
