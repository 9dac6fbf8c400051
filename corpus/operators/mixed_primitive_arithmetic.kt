class Sizes(var byte: Byte, var short: Short, var long: Long, var ratio: Double)

fun box(): String {
    val sizes = Sizes(-128, 300, 1L shl 35, 0.25)
    val parts = with(sizes) {
        long /= short
        ratio += byte
        listOf(
            -byte,
            byte * short,
            long % byte,
            (ratio * 4).toLong(),
            short.compareTo(long) < 0,
            byte < ratio,
            (--byte).toInt(),
            'a' + short % 7,
        )
    }
    val text = parts.joinToString(" ")
    return if (text == "128 -38400 109 -511 true true 127 g") "OK" else text
}
