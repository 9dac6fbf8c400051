class Form<T> {
    var current: T? = null
    val history = mutableListOf<T>()
    operator fun set(at: Int, item: T) { history.add(at, item); current = item }
    operator fun plusAssign(item: T) = set(history.size, item)
}

fun <T> form(fill: Form<T>.() -> Unit): Form<T> = Form<T>().apply(fill)

fun box(): String {
    val made = form {
        this += "a" to 1
        this[0] = "b" to 2
        listOf("c" to 3).forEach(::plusAssign)
        val size by lazy { history.size }
        for ((name, count) in listOf("d" to size)) current = name to count
    }
    val text = made.history.joinToString("") { it.first + it.second } + made.current?.second
    return if (text == "b2a1c33") "OK" else text
}
