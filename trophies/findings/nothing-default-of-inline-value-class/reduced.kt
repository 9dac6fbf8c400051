@JvmInline value class A(val x: String?)
inline fun f(y: A = TODO()) = y
