@JvmInline value class A<V>(val x: V)
inline fun f(block: () -> Any?): Any? = block()
inline fun <V> V.g(): V = this
fun box(): String = if (f(A<UByte>(5u).x::g) == 5.toUByte()) "OK" else "Fail"
