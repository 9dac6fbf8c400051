// TCE_PORTABLE
abstract class A<T> { fun q(): T = "s" as T }
interface I { fun q(): String }
interface J : I { override fun q(): String = "s" }
interface K : J { override fun q(): String }
class B : A<String>(), J, K
fun box(): String {
    val b: J = B()
    b.q()
    return "OK"
}
