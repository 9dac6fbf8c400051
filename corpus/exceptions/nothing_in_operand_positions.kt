fun reject(reason: String): Nothing = throw IllegalArgumentException(reason)

class Span(val from: Int, val to: Long)

fun parse(mode: Int, log: StringBuilder): String {
    val span = Span(log.append(mode).length, if (mode == 0) reject("zero") else 5L)
    val cells = intArrayOf(span.from, if (mode == 1) return "early" else 2)
    cells[0] += mode.takeIf { it > 2 } ?: throw IllegalArgumentException("small")
    return "sum" + (cells.sum() + span.to)
}

fun box(): String {
    val log = StringBuilder()
    val texts = (0..3).map {
        try { parse(it, log) } catch (e: IllegalArgumentException) { e.message }
    }
    return if (texts == listOf("zero", "early", "small", "sum14")) "OK" else texts.toString()
}
