interface Codec<T> {
    context(separator: Char)
    val T.encoded: String
}

object Lists : Codec<List<Int>> {
    context(separator: Char)
    override val List<Int>.encoded get() = joinToString("$separator")
}

class Wrapped(inner: Codec<List<Int>>) : Codec<List<Int>> by inner

context(codec: Codec<T>, _: Char)
inline fun <reified T> encodeIfPossible(value: Any): String? = if (value is T) with(codec) { value.encoded } else null

fun box(): String {
    val texts = context(Wrapped(Lists), '|') { listOf(listOf(1, 2), "no").map { encodeIfPossible<List<Int>>(it) } }
    return if (texts == listOf("1|2", null)) "OK" else texts.toString()
}
