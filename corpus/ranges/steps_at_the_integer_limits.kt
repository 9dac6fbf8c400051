fun box(): String {
    val seen = mutableListOf<Long>()
    for (i in Int.MAX_VALUE - 4..Int.MAX_VALUE step 3) seen += Int.MAX_VALUE.toLong() - i
    for (i in Long.MIN_VALUE + 2 downTo Long.MIN_VALUE step 2) seen += i - Long.MIN_VALUE
    for (i in (0..<10 step 4).reversed()) seen += i.toLong()

    var rounds = 0
    val lowest = Int.MIN_VALUE
    for (i in 0 until lowest) rounds++
    for (c in 'z' downTo 'a' step 12) rounds += c - 'a'

    if (rounds != 39) return "rounds $rounds"
    val expected = listOf(4L, 1L, 2L, 0L, 8L, 4L, 0L)
    return if (seen == expected) "OK" else seen.toString()
}
