fun <T> firstMatch(items: List<T>, test: (T) -> Boolean): String {
    var inspected = 0
    class Found(val position: Int) : Exception() {
        fun describe() = "${items[position]} after $inspected"
    }

    fun inspect(index: Int, item: T) {
        inspected++
        if (test(item)) throw Found(index)
    }
    return runCatching { items.forEachIndexed(::inspect) }.fold({ "none" }, { it.message ?: "hit $inspected" }) +
        Found(0).describe()
}

fun box(): String {
    val text = firstMatch(listOf(1, 4, 6)) { it % 2 == 0 } + "; " + firstMatch(listOf("a"), String::isEmpty)
    return if (text == "hit 21 after 2; nonea after 1") "OK" else text
}
