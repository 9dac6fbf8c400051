fun firstWord(source: Any?, fallback: String?): Int {
    var word: String? = null
    try {
        source as String
        word = source.substringBefore(' ')
    } catch (e: RuntimeException) {
        word = fallback ?: return -1
    }
    var total = word.length
    repeat(2) { total += word.length }
    var last: Any = total
    run { last = word }
    return total + if (last is String) 100 else 0
}

fun box(): String {
    val results = listOf(firstWord("to be", null), firstWord(listOf(1), "x"), firstWord(null, null))
    return if (results == listOf(106, 103, -1)) "OK" else results.toString()
}
