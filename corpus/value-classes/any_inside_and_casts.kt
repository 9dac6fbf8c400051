@JvmInline
value class Opaque(val content: Any?) {
    inline fun <reified T> open(): T? = content as? T
}

fun depth(value: Any?): Int = if (value is Opaque) 1 + depth(value.content) else 0

fun <T> pass(value: T, through: (T) -> T = { it }): T = through(value)

fun box(): String {
    val nested = pass(Opaque(Opaque("core"))) { Opaque(it) }
    val inner = nested.open<Opaque>()?.open<Opaque>()
    if (inner?.open<String>() != "core" || inner.open<Opaque>() != null) return "open"
    val depths = listOf(depth(nested), depth(pass(Opaque(null))), depth((nested as Any as Opaque).content))
    return if (depths == listOf(3, 1, 2)) "OK" else depths.toString()
}
