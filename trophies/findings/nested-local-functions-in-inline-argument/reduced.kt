fun f(): String { m(k(return when { else -> { fun g() { fun h() { val x by lazy {} } }; "" } })::n) }
fun k(y: Nothing): Nothing = y
inline fun m(z: () -> Int) = Unit
fun Int.n() = 0
