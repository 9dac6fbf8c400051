fun f() = g()
inline fun g(): String { A(return "")::h }
class A(x: Any) { fun h() = 0 }
