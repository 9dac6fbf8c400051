inline fun <T> attempt(fallback: T, compute: () -> T): T = try {
    compute()
} catch (e: NumberFormatException) {
    fallback
}

open class Size(val width: Long, val height: Int)

class Parsed(text: String) : Size(
    attempt(-1L) { text.substringBefore('x').toLong() },
    text.count { char -> attempt(false) { "$char".toInt() > 0 } },
) {
    constructor(parts: List<Int>) : this(buildString { for (part in parts) append(part).append('x') })
}

fun box(): String {
    val text = listOf(Parsed("ax20"), Parsed(listOf(12, 3))).joinToString { "${it.width}:${it.height}" }
    return if (text == "-1:1, 12:3") "OK" else text
}
