fun bytes(vararg values: Byte) = values.sum()
fun shorts(vararg values: Short) = values.size
fun longs(vararg values: Long) = values.max()
fun chars(vararg values: Char) = values.concatToString()
fun flags(vararg values: Boolean) = values.count { it }
fun doubles(vararg values: Double) = values.sum().toInt()

fun box(): String {
    val results = listOf(
        bytes(127, *byteArrayOf(1, 2)),
        shorts(*ShortArray(2), *shortArrayOf()),
        longs(1, *longArrayOf(1L shl 33), 2),
        chars(*"ab".toCharArray(), 'c'),
        flags(true, *BooleanArray(2) { it == 0 }),
        doubles(*doubleArrayOf(0.5, 1.5), 1.0),
    )
    return if (results.joinToString(" ") == "130 2 8589934592 abc 2 3") "OK" else results.toString()
}
