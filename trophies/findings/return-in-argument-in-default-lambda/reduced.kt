fun f(): String = g()
inline fun g(x: () -> String = fun(): String {
    val y = ""
    if (y != "") (A(return ""))
    return ""
}) = x()
class A(z: Any)
