// TCE_PORTABLE
@JvmInline value class V(val x: Any)
@JvmInline value class V2(val x: String)
@JvmInline value class V3(val x: () -> Unit)
val log = mutableListOf<Any?>()
interface I<T> { fun f(a: V): V2 { log.add("I"); log.add(a); return V2("s") } }
interface J : I<V3> { override fun f(a: V): V2 { log.add("J"); log.add(a); return V2("s") } }
@JvmInline value class A(val x: V) : J
fun box(): String {
    val a = A(V("any"))
    val result: Any? = a.f(V("any"))
    return if (log == listOf<Any?>("J", V("any")) && result == V2("s")) "OK" else "Fail: $log, $result"
}
