fun interface Formatter<in T> {
    fun format(value: T): String
}

fun String?.orDash(): String = this ?: "-"

val Any?.presence: String get() = if (this == null) "no" else "yes"

fun <T> List<T>.formatted(formatter: Formatter<T>) = joinToString("", transform = formatter::format)

fun box(): String {
    val cells = listOf("a", null)
    val missing: String? = cells[1]
    val make: ((String?) -> String) -> Formatter<String?> = ::Formatter
    val text = cells.formatted(String?::orDash) + cells.formatted(make(Any?::presence)) + (missing::orDash)()
    return if (text == "a-yesno-") "OK" else text
}
