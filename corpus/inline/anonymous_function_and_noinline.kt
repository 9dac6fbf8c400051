inline fun <T> List<T>.split(test: (T) -> Boolean, noinline report: ((Int) -> String)?): () -> String {
    val accepted = count(test)
    return { report?.invoke(accepted) ?: "silent$accepted" }
}

fun box(): String {
    val limit = 2
    val isLong = fun String.(): Boolean = length > limit
    val words = listOf("a", "abc", "abcd")
    val first = words.split(fun(word): Boolean {
        if (word.length == 4) return false
        return word.isLong()
    }, null)
    val second = words.split(isLong) { "n$it" }
    val text = first() + second()
    return if (text == "silent1n2") "OK" else text
}
