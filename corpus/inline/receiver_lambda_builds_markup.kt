@DslMarker
annotation class Markup

@Markup
class Tag(val out: StringBuilder) {
    operator fun String.unaryPlus() = out.append(this)

    inline operator fun String.invoke(vararg attributes: Pair<String, Int>, content: Tag.() -> Unit = { +"-" }) {
        out.append("<$this")
        for ((key, value) in attributes) out.append(" $key=$value")
        out.append('>')
        Tag(out).content()
    }
}

fun box(): String {
    val page = Tag(StringBuilder()).apply {
        "ul"("n" to 2) { repeat(2) { index -> "li" { +"$index" } } }
        "hr"()
    }
    return if (page.out.toString() == "<ul n=2><li>0<li>1<hr>-") "OK" else page.out.toString()
}
