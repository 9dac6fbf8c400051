@JvmInline
value class Letters(private val text: String) : Collection<Char> {
    override val size get() = text.length
    override fun isEmpty() = text.isEmpty()
    override fun iterator() = text.iterator()
    override fun contains(element: Char) = element in text
    override fun containsAll(elements: Collection<Char>) = elements.all(::contains)
}

fun box(): String {
    val letters = Letters("seed")
    val widened: Collection<Any?> = letters
    if (widened.contains("s") || widened.contains(null) || !widened.contains('d')) return "contains"
    if (!letters.containsAll(Letters("des")) || Letters("").isNotEmpty()) return "containsAll"
    val text = letters.distinct().joinToString("") + widened.size
    return if (text == "sed4") "OK" else text
}
