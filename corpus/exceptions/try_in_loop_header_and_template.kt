fun number(text: String) = text.toInt()

fun box(): String {
    var text = ""
    val inputs = ArrayDeque(listOf("2", "x", "0"))
    while (try { number(inputs.removeFirst()) > 0 } catch (e: NumberFormatException) { true }) {
        for (i in 1..try { number(inputs.first()) } catch (_: NumberFormatException) { 2 }) {
            text += "<${try { number("$i$i") } finally { inputs.size }}>"
        }
        text += when (try { inputs.size } finally { text = "lost" }) {
            1 -> "one"
            else -> "more"
        }
    }
    return if (text == "<11><22>moreone") "OK" else text
}
