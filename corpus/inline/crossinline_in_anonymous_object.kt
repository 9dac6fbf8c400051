interface Visitor<T> {
    fun visit(item: T): Boolean
}

inline fun <T> limited(limit: Int, crossinline action: (T) -> Unit): Visitor<T> = object : Visitor<T> {
    var seen = 0
    override fun visit(item: T): Boolean {
        val deferred = { action(item) }
        deferred()
        return ++seen < limit
    }
}

inline fun <reified T> collector(into: MutableList<T>) = limited<Any>(3) { if (it is T) into.add(it) }

fun box(): String {
    val words = mutableListOf<String>()
    val visitor = collector(words)
    val visited = listOf("a", 'b', "c", "d").takeWhile(visitor::visit)
    return if (visited.size == 2 && words == listOf("a", "c")) "OK" else "$visited $words"
}
