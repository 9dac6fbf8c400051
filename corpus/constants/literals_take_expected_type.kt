fun kind(value: Byte) = "byte$value"
fun kind(value: Long) = "long$value"

fun <T : Comparable<T>> larger(a: T, b: T) = if (a > b) a else b

fun box(): String {
    val wide: Long = 1 + 2 * 3
    val small: Byte = -128
    val shorts: List<Short> = listOf(1, 0x7FFF)
    val either = if (wide > 5) 1 else 2L
    val optional: Long? = 1 shl 4
    val unsigned: ULong = 4_000_000_000u
    val parts = listOf(kind(wide), kind(small), kind(either), kind(larger(3, wide)), shorts[1] + 1, optional, unsigned * 2u)
    val text = parts.joinToString(" ")
    return if (text == "long7 byte-128 long1 long7 32768 16 8000000000") "OK" else text
}
