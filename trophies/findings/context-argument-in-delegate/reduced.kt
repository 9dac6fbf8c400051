class A<T>(var x: T) {
    operator fun getValue(y: Any?, z: Any) = x
    operator fun setValue(y: Any?, z: Any, a: T) {}
}
fun box() {
    var b by (with(B<A<Int>>(A(0))) { 1L.f<A<Int>>() })
    b
}
open class B<V>(var c: V) {}
context(d: B<V>) tailrec fun <V> Long.f(e: () -> V = { d.c }): V = if (this == 0L) e() else (this - 1).f<V>()
// TCE_MUST_COMPILE
// TCE_NOT_SELF_CHECKING
