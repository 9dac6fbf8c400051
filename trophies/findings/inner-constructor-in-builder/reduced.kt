class A<T> {
    var x: T? = null
    val y = mutableListOf<T>()
}
fun <T> f(z: A<T>.() -> Unit): A<T> = A<T>().apply(z)
fun box(): String {
    val a = f {
        val size by lazy { D<MutableList<Pair<String, Int>>>(y).E().v.size }
        for ((c, d) in listOf("d" to size)) x = c to null
    }
    return ""
}
open class B<V>(val e: V) { open inner class C(val v: V = e) }
class D<V>(e: V) : B<V>(e) { inner class E : C { constructor(w: Int = 0) : super() } }
// TCE_NOT_SELF_CHECKING
