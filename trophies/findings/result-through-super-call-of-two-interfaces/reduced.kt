// TCE_PORTABLE
interface I { fun h(b: Result<String>) {} }
interface J<T> { fun h(b: T) }
interface K : I
class A : J<Result<String>>, K { override fun h(b: Result<String>) { super<K>.h(b) } }
fun box(): String {
    val a: I = A()
    a.h(Result.success<String>("s"))
    return "OK"
}
