fun squaresBelow(limit: Int, size: Int): LongArray? {
    return LongArray(size) { index ->
        if (index == 0) return@LongArray -1L
        (index.toLong() * index).also { if (it >= limit) return null }
    }
}

fun box(): String {
    val letters = CharArray(3, 'a'::plus)
    val flags = BooleanArray(2) { it > 0 }
    val nested = Array(2) { row -> ShortArray(row + 1) { (row + it).toShort() } }
    if (squaresBelow(5, 4) != null) return "no early return"
    val text = "${squaresBelow(5, 3)?.toList()} ${letters.concatToString()} ${flags[1]} ${nested[1][1]}"
    return if (text == "[-1, 1, 4] abc true 2") "OK" else text
}
