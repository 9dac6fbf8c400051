class Indent(val width: Int)

context(indent: Indent, out: StringBuilder)
fun line(text: String) {
    out.append(".".repeat(indent.width)).append(text)
}

context(indent: Indent)
inline fun nested(extra: Int = indent.width + 1, body: context(Indent) () -> Unit) = body(Indent(extra))

fun document(content: context(Indent, StringBuilder) () -> Unit) = buildString { content(Indent(0), this) }

fun box(): String {
    val text = document {
        line("a")
        nested { nested { line("b${contextOf<Indent>().width}") } }
    }
    return if (text == "a..b2") "OK" else text
}
