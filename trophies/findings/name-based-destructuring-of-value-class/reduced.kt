@JvmInline value class A(val x: Char) { operator fun rangeTo(y: Any) = ('a'..'a').map(::A) }
fun f(): String { for ((index) in A('B')..TODO()) Unit }
// LANGUAGE: +FullValueClasses +NameBasedDestructuring
