inline fun render(
    value: Int,
    width: Int = value + 1,
    format: (Int) -> String = { it.toString().padStart(width, '0') },
    noinline finish: (String) -> String = String::reversed,
): String = finish(format(value))

fun box(): String {
    val parts = listOf(
        render(2),
        render(12, width = 4) { "[$it]" },
        render(format = { "x$it" }, value = 5),
    )
    return if (parts == listOf("200", "[0012]", "5x")) "OK" else parts.toString()
}
