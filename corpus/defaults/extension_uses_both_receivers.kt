class Formatter(private val width: Int) {
    private fun filler() = '.'

    fun <T : Any> T?.cell(
        text: String = this?.toString() ?: "nil",
        size: Int = maxOf(width, text.length + 1),
        pad: (String) -> String = fun(it) = it.padStart(size, filler()),
    ) = pad(text)

    fun row() = 7.cell() + null.cell<Any>() + "long".cell(size = 6) + 'c'.cell { it + it }
}

fun box(): String {
    val row = Formatter(3).row()
    return if (row == "..7.nil..longcc") "OK" else row
}
