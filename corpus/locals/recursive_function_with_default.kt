fun <T> List<T>.subsets(limit: Int): List<List<T>> {
    val found = mutableListOf<List<T>>()
    fun visit(from: Int = 0, chosen: List<T> = emptyList()) {
        fun T.extend() = chosen + this
        if (chosen.size == limit) {
            found.add(chosen)
            return
        }
        for (index in from..lastIndex) visit(index + 1, this[index].extend())
    }
    visit()
    return found
}

fun box(): String {
    val text = listOf('a', 'b', 'c').subsets(2).joinToString { it.joinToString("") }
    return if (text == "ab, ac, bc") "OK" else text
}
