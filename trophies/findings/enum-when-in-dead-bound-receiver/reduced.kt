inline fun f(): Int {
    B(when (A.U) {
        A.T -> TODO()
        A.U -> return 0
    })::h
}
fun g(): String {
    f()
    return "OK"
}
enum class A { T, U }
class B(x: Any) { fun h() = 0 }
