fun <T> boxed(value: T): T? = value

fun box(): String {
    val minusOne: Byte = -1
    val parts = listOf(
        minusOne.toUByte(),
        minusOne.toUInt() / 16u,
        minusOne.toUShort().toInt(),
        (-2L).toULong() % 1000u,
        UInt.MAX_VALUE.toDouble().toLong(),
        3.99.toUInt(),
        "250".toUByte() + 10u,
        boxed(7.toUShort())?.inv(),
        boxed(1uL shl 63)!!.compareTo(1u) > 0,
    )
    val text = parts.joinToString(" ")
    return if (text == "255 268435455 65535 614 4294967295 3 260 65528 true") "OK" else text
}
