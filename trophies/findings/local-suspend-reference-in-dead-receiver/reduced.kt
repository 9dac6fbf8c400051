suspend fun f(): String { k(A(return "${0} ${when { else -> { suspend fun g() { ;  }; ::g } }}")::h) }
class A(x: Nothing)
fun A.h() = 0
suspend inline fun k(y: suspend () -> Any) = 0
