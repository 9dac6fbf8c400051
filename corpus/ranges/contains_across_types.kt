fun <T : Comparable<T>> inside(value: T, low: T, high: T) = value in low..high

fun box(): String {
    val byte: Byte = 5
    val wide = 1L shl 32
    val missing: Int? = listOf<Int>().firstOrNull()

    val answers = listOf(
        byte in 1..5, wide in 0..Int.MAX_VALUE, 7 in 1L..<wide, missing in 0..9,
        2.5 in 1.0..<2.5, Double.NaN !in 0.0..1.0, 'k' in 'z' downTo 'a', 4 in 0..10 step 3,
        "kiwi" in "apple".."pear", inside(3u, 4u, 9u), 2 in listOf(1, 2, 3).indices, 3 !in 0 until 3,
    )
    val text = answers.joinToString("") { if (it) "1" else "0" }
    return if (text == "101001101011") "OK" else text
}
