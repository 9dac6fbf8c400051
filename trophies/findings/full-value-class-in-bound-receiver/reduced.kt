// LANGUAGE: +FullValueClasses
value class A<V>(val x: Long, val y: V)
interface I { fun f(): String }
fun <V> g(z: () -> V): V = z()
inline fun h(crossinline a: () -> String) = g(A(1L, object : I { override fun f() = a() })::y)
fun k() = h { "" }.f()
