@file:OptIn(ExperimentalUnsignedTypes::class)

fun pack(vararg bytes: UByte): ULong = bytes.fold(0uL) { word, byte -> word shl 8 or byte.toULong() }

fun box(): String {
    val middle = UByteArray(2) { (254 + it).toUByte() }
    middle[1]++
    val word = pack(1u, *middle, 2u)
    val counts = uintArrayOf(3u, UInt.MAX_VALUE, 1u)
    counts[0] -= 4u
    var weighted = 0u
    for ((index, count) in counts.withIndex()) weighted += count * index.toUInt()
    val text = "${word.toString(16)} $weighted ${counts.sorted().first()}"
    return if (text == "1fe0002 1 1") "OK" else text
}
