class A(val x: Long) { suspend fun f(y: Int) = 0L }
fun box(): String {
    h(object : I<kotlin.reflect.KSuspendFunction1<Int, Long>> {
        override fun g(z: kotlin.reflect.KSuspendFunction1<Int, Long>) = z
    }, A(7)::f)
    return "OK"
}
interface I<V> { fun g(z: V): V }
fun <V> h(a: I<V>, z: V) = a.g(z)
