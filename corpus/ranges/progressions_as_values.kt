fun walk(progression: IntProgression, stride: Int): String {
    var text = ""
    try {
        for (i in progression.reversed() step stride) text += i
    } catch (e: IllegalArgumentException) {
        text += "!"
    }
    return text
}

fun box(): String {
    val nested = 1..9 step 2 step 3
    var total = 0L
    val longs: LongRange = 3L..5L
    for (value in longs) for (inner in value downTo longs.first) total += inner
    val text = listOf(walk(nested, 3), walk(5 downTo 1, 2), walk(IntRange.EMPTY, 1), walk(1..2, 0))
    return if (text == listOf("741", "135", "", "!") && total == 22L) "OK" else "$text $total"
}
