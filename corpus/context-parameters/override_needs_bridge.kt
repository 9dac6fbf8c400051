interface Show<C, T> {
    context(style: C)
    fun show(value: T, suffix: String = ""): String
}

@JvmInline
value class Radix(val base: Int)

object Numbers : Show<Radix, Int> {
    context(style: Radix)
    override fun show(value: Int, suffix: String) = value.toString(style.base) + suffix
}

context(_: C)
fun <C, T> Show<C, T>.showAll(values: List<T>) = values.joinToString("") { show(it, ";") }

fun box(): String {
    val text = context(Radix(2)) { Numbers.showAll(listOf(2, 5)) + Numbers.show(7) }
    return if (text == "10;101;111") "OK" else text
}
