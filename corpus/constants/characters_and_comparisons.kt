const val FIRST = 'a'
const val DISTANCE = 'z' - FIRST
const val MIDDLE = FIRST + DISTANCE / 2
const val CODE = MIDDLE.code + "xyz"[1].code
const val ORDER = "abc" < "abd"
const val ESCAPES = "\t\\\$\u0041" + '\''

fun shift(char: Char, by: Int = DISTANCE) = FIRST + (char - FIRST + by) % (DISTANCE + 1)

fun box(): String {
    val decoded = "ibm".map(::shift).joinToString("")
    val kind = when (shift('n')) {
        MIDDLE -> "middle"
        else -> "edge"
    }
    return if (decoded == "hal" && kind == "middle" && CODE == 230 && ORDER && ESCAPES.length == 5) "OK" else "$decoded $CODE"
}
