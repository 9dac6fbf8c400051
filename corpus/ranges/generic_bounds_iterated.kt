fun <R> total(range: R): Int where R : Iterable<Int>, R : ClosedRange<Int> {
    var sum = range.endInclusive * 100
    for (value in range) sum += value
    return sum
}

fun <S : CharSequence> vowels(text: S): String {
    var found = ""
    for ((index, char) in text.withIndex()) if (char in "aeiou") found += index
    return found
}

fun <P : Iterable<Int>> last(progression: P?): Int {
    var last = -1
    for (value in progression ?: return 0) last = value
    return last
}

fun box(): String {
    val text = "${total(1..3)} ${vowels(StringBuilder("seed"))} ${last(9 downTo 2 step 3)} ${last<IntRange>(null)}"
    return if (text == "306 12 3 0") "OK" else text
}
