// TCE_PORTABLE
class A : Number() {
    override fun toDouble(): Double = 1.5
    override fun toFloat(): Float = TODO()
    override fun toLong(): Long = TODO()
    override fun toInt(): Int = TODO()
    override fun toShort(): Short = TODO()
    override fun toByte(): Byte = TODO()
}
fun box(): String {
    val a: Number = A()
    val x: Any? = a.toDouble()
    return if (x == 1.5) "OK" else "Fail"
}
