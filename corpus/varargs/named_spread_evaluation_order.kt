class Tracer {
    var order = ""
    fun <T> mark(label: Char, value: T): T = value.also { order += label }
}

fun format(prefix: String = "[", vararg items: Any?, suffix: String = prefix.reversed()) =
    items.joinToString("", prefix, suffix)

fun box(): String = Tracer().run {
    val named = format(suffix = mark('s', ">"), items = mark('i', arrayOf(1, null)), prefix = mark('p', "<"))
    val spread = format(mark('a', "(:"), *mark('b', arrayOf("x")), mark('c', 'y'), *mark('d', emptyArray<Any>()))

    val text = named + spread + format()
    if (text == "<1null>(:xy:([[" && order == "sipabcd") "OK" else "$text $order"
}
