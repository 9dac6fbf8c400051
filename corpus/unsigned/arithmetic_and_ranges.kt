fun checksum(bytes: List<UByte>, start: UInt = UInt.MAX_VALUE): UInt {
    var sum = start
    for (byte in bytes) sum = (sum shl 1) + byte
    return sum
}

fun box(): String {
    val sum = checksum(listOf(255u, 3u))
    var steps = 0uL
    for (value in ULong.MAX_VALUE downTo ULong.MAX_VALUE - 5u step 2) steps += value % 10u
    val half = UInt.MAX_VALUE / 2u + 1u
    val ordered = half > 1u && half.toInt() < 0 && half in 1u..UInt.MAX_VALUE
    val text = "$sum $steps $half"
    return if (text == "509 9 2147483648" && ordered) "OK" else text
}
