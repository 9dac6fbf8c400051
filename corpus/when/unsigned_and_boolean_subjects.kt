fun size(value: UInt): String = when (value) {
    0u -> "zero"
    1u, 2u, 3u -> "few"
    UInt.MAX_VALUE -> "max"
    in 4u..0x8000_0000u -> "many"
    else -> "huge"
}

fun sign(value: UByte): Int = when (value > 127u) {
    true -> -1
    false -> 1
}

fun box(): String {
    val values = listOf(0, 2, Int.MIN_VALUE, -2, -1).map(Int::toUInt)
    val text = values.joinToString(" ") { size(it) + sign(it.toUByte()) }
    return if (text == "zero1 few1 many1 huge-1 max-1") "OK" else text
}
