const val BASE = 10

fun dense(code: Int) = when (code) {
    BASE -> 'a'
    BASE + 1, BASE + 3 -> 'b'
    BASE + 2 -> 'c'
    else -> '?'
}

fun sparse(code: Long) = when (code) {
    Long.MIN_VALUE -> 'm'
    -1L, 1L shl 40 -> 'w'
    in 0..9 -> 'd'
    else -> '?'
}

fun kind(char: Char): Byte = when (char) {
    'a', 'b', 'c' -> 1
    '?' -> 0
    else -> 2
}

fun box(): String {
    val text = (9..13).map(::dense).joinToString("") + listOf(Long.MIN_VALUE, 1L shl 40, 3, 10).map(::sparse).joinToString("")
    return if (text == "?abcbmwd?" && text.sumOf { kind(it).toInt() } == 10) "OK" else text
}
