const val BYTE = 200.toByte()
const val SHORT = (BYTE * 1000).toShort()
const val QUOTIENT = -7 / 2
const val REMAINDER = -7 % 2
const val FLOORED = (-7).floorDiv(2) * 10 + (-7).mod(2)
const val OVERFLOW = Int.MIN_VALUE / -1
const val CHAR = (65 + 65536).toChar()
const val SATURATED = 1e20.toInt()

fun compute(seven: Int, big: Double) =
    "${(seven * 28 + 4).toByte()} ${-seven / 2} ${-seven % 2} ${(-seven).floorDiv(2) * 10 + (-seven).mod(2)} ${big.toInt()}"

fun box(): String {
    val folded = "$BYTE $QUOTIENT $REMAINDER $FLOORED $SATURATED"
    if (folded != compute(7, 1e20)) return folded
    return if ("$SHORT $OVERFLOW $CHAR" == "9536 -2147483648 A") "OK" else "$SHORT $OVERFLOW $CHAR"
}
