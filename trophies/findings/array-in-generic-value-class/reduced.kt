@JvmInline value class A<V>(val x: V)
fun f() = A<Array<String>>(Array(1) { "" }).x[0]
