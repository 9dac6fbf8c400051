@JvmInline
value class Nickname(val text: String?) {
    val length: Int get() = text?.length ?: -1
}

fun describe(name: Nickname?, fallback: Nickname = Nickname("anon")): String = when {
    name == null -> "absent:" + fallback.text
    name.text == null -> "blank:" + name.length
    else -> "named:" + name.length
}

fun box(): String {
    val names = arrayOf(null, Nickname(null), Nickname("kit"))
    val text = names.joinToString(" ") { describe(it) }
    val first: Nickname = names[0] ?: names[1]!!
    if (first != Nickname(null)) return "elvis: $first"
    return if (text == "absent:anon blank:-1 named:3") "OK" else text
}
