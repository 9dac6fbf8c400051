sealed interface Quantity {
    fun grams(): Long = 0
}

@JvmInline
value class Kilos(val count: Int) : Quantity {
    override fun grams() = count * 1000L + super.grams()
}

@JvmInline
value class Pinch(val spice: String) : Quantity

fun label(quantity: Quantity?): String = when (quantity) {
    Kilos(1) -> "one"
    is Kilos -> "${quantity.grams()}g"
    is Pinch -> quantity.spice + quantity.grams()
    null -> "none"
}

fun box(): String {
    val text = listOf(Kilos(1), Kilos(2), Pinch("salt"), null).joinToString(transform = ::label)
    return if (text == "one, 2000g, salt0, none") "OK" else text
}
