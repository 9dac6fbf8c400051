inline fun <reified T> matches(value: Any?): Boolean = value is T

inline fun <reified T> Iterable<*>.countOf(): Int = count { matches<T>(it) }

inline fun <reified T> pairOf(value: T): Array<T> = arrayOf(value, value)

inline val <reified T> T.isText: Boolean get() = "" is T

fun box(): String {
    val doubled: (String) -> Array<String> = ::pairOf
    val words = doubled("w")
    val mixed = listOf(*words, null, 'c')
    val probe = String::isText
    val counts = listOf(mixed.countOf<String>(), mixed.countOf<String?>(), mixed.countOf<Any>())
    return if (counts == listOf(2, 3, 3) && probe("a") && !'c'.isText) "OK" else counts.toString()
}
