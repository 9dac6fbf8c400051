// MODULE: lib
// FILE: lib.kt
interface Matcher {
    fun matches(value: Any?): Boolean
}

inline fun <reified T> matcher(crossinline test: T.() -> Boolean = { this != null }) = object : Matcher {
    override fun matches(value: Any?) = value is T && value.test()
}

inline fun <T> Iterable<T>.firstOr(matcher: Matcher, otherwise: () -> T): T {
    for (item in this) if (matcher.matches(item)) return item
    return otherwise()
}

// MODULE: main(lib)
// FILE: main.kt
fun box(): String {
    val items = listOf(null, "a", "long", 'c')
    val found = listOf(matcher<String> { length > 1 }, matcher<Char?>()).map { items.firstOr(it) { return "none" } }
    return if (found == listOf("long", 'c')) "OK" else found.toString()
}
