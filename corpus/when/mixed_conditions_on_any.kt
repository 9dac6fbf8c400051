object Marker

fun describe(value: Any?, known: Set<Any> = setOf('k', "key")): String = when (value) {
    null, Unit -> "void"
    Marker -> "marker"
    in known -> "known"
    is CharSequence if value.isEmpty() -> "blank"
    is String, is Char -> "text"
    is Pair<*, *> -> describe(value.first) + "+" + describe(value.second)
    !is Collection<*> -> "other"
    else if value.size > 1 -> "many"
    else -> "few"
}

fun box(): String {
    val values = listOf(Unit, Marker to 'k', "", 'c', true, listOf(1, 2), setOf(1))
    val text = values.joinToString(" ") { describe(it) }
    return if (text == "void marker+known blank text other many few") "OK" else text
}
