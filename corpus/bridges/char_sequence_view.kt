open class Repeated(private val unit: String, private val times: Int) {
    val length get() = unit.length * times
    fun at(index: Int) = unit[index % unit.length]
}

class Pattern(unit: String, times: Int) : Repeated(unit, times), CharSequence {
    override fun get(index: Int) = at(index)
    override fun subSequence(startIndex: Int, endIndex: Int): String =
        (startIndex..<endIndex).map(::get).joinToString("")
}

fun box(): String {
    val pattern: CharSequence = Pattern("ab", 3)
    var count = 0
    for (char in pattern) if (char == 'b') count++
    val text = "${pattern.subSequence(1, 4)} ${pattern.last()} ${pattern.length} $count"
    return if (text == "bab b 6 3") "OK" else text
}
