fun firstMatch(items: List<String>, test: (String) -> Boolean): String {
    var inspected = 0
    class Found(val position: Int) : Exception() {
        fun describe() = "${items[position]} after $inspected"
    }

    fun inspect(index: Int, item: String) {
        inspected++
        if (test(item)) throw Found(index)
    }
    return try {
        items.forEachIndexed(::inspect)
        "none"
    } catch (found: Found) {
        found.describe()
    }
}

fun box(): String {
    val text = firstMatch(listOf("a", "bc", "d")) { it.length == 2 } + "; " + firstMatch(listOf("a"), String::isEmpty)
    return if (text == "bc after 2; none") "OK" else text
}
