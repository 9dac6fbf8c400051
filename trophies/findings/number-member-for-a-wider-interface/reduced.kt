// TCE_PORTABLE
abstract class A : Number()
interface I { fun toDouble(): Any? }
class B : A(), I {
    override fun toDouble(): Double = 1.5
    override fun toFloat(): Float = TODO()
    override fun toLong(): Long = TODO()
    override fun toInt(): Int = TODO()
    override fun toShort(): Short = TODO()
    override fun toByte(): Byte = TODO()
}
fun box(): String {
    val b = B()
    b.toDouble()
    return "OK"
}
