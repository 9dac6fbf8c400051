fun f() = iterator { for (x in mutableListOf<Int>()) g(continue::h); yield(1) }
inline fun g(y: () -> Unit) = Unit
fun Int.h() = 0
