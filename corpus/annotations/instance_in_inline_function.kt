annotation class Range(val from: Long, val to: Long = Long.MAX_VALUE, val marks: CharArray = ['[', ']']) {
    companion object {
        val POSITIVE = Range(1)
    }
}

annotation class Typed<T>(val range: Range, val strict: Boolean = false)

inline fun <T> constrained(from: Long, use: (Typed<T>) -> String) = use(Typed(Range(from, from * 2)))

operator fun Range.contains(value: Long) = value in from..to

fun box(): String {
    val make = { from: Long, to: Long, marks: CharArray -> Range(marks = marks, from = from, to = to) }
    val text = constrained<String>(4) { "${it.range.marks[0]}${7 in it.range}${it.strict}" }
    val same = make(1, Long.MAX_VALUE, charArrayOf('[', ']')) == Range.POSITIVE
    return if (text == "[truefalse" && same) "OK" else "$text $same"
}
