// TCE_PORTABLE
@JvmInline value class G<T>(val x: T)
abstract class A<T> { fun f(b: T): T = b }
interface I { fun f(b: G<String>): G<String> }
class B : A<G<String>>(), I
fun box(): String {
    val b: I = B()
    b.f(G<String>("s"))
    return "OK"
}
