// TARGET_BACKEND: JVM
fun f(): String {
    h { 0 }
    return "OK"
}
interface I { fun g(): Int }
inline fun h(crossinline x: () -> Int) = object : I { override fun g() = n(J(A(x())::k).m()::p) }
class A(y: Int) { fun k() = 0 }
fun interface J { fun m(): Int }
fun n(x: () -> Int) = 0
fun Int.p() = 0
