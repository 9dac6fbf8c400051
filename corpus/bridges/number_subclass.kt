class Fraction(private val top: Int, private val bottom: Int) : Number(), Comparable<Fraction> {
    override fun toDouble() = top.toDouble() / bottom
    override fun toFloat() = toInt().toFloat()
    override fun toLong() = toDouble().toLong()
    override fun toInt() = toLong().toInt()
    override fun toShort() = toInt().toShort()
    override fun toByte() = toShort().toByte()
    override fun compareTo(other: Fraction) = (top * other.bottom).compareTo(other.top * bottom)
}

fun <N> largest(first: N, second: N): N where N : Number, N : Comparable<N> = if (first >= second) first else second

fun box(): String {
    val fraction = largest(Fraction(601, 2), Fraction(7, 3))
    val text = "${fraction.toByte()} ${fraction.toFloat().toInt()} ${largest(2L, 3L)}"
    return if (text == "44 300 3") "OK" else text
}
