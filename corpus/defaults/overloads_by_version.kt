@file:OptIn(ExperimentalVersionOverloading::class)

data class Style(val size: Int, @IntroducedAt("1.1") val bold: Boolean = size > 10)

fun <T> T.render(
    style: Style = Style(12),
    @IntroducedAt("1.1") width: Long = style.size * 2L,
    @IntroducedAt("2.0") mark: Char = if (style.bold) '*' else '_',
    finish: (String) -> String,
) = finish("$mark$this$width")

fun box(): String {
    val plain = Style(12).copy(bold = false)
    val text = "a".render { it } + 1.render(plain, 3, finish = String::reversed)
    return if (text == "*a2431_") "OK" else text
}
