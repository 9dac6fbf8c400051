typealias Wide<T> = (T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T) -> T

fun total(vararg values: Int) = values.sum()

fun <T> spread(wide: Wide<T>, a: T, b: T): T =
    wide(a, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, a)

fun box(): String {
    val glue = "-"
    val ends: Wide<String> = { first, second, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, last ->
        first + second + glue + last
    }
    val text = spread(ends, "a", "b") + spread(::total, 100, 1)
    return if (text == "ab-a222") "OK" else text
}
