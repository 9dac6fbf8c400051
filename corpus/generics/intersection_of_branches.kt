interface Named {
    val name: String
}

interface Aged {
    fun age(): Int
}

class Tree(override val name: String) : Named, Aged {
    override fun age() = 100
}

object Moon : Aged, Named {
    override val name = "moon"
    override fun age() = 4
}

fun <T> card(subject: T) where T : Named, T : Aged = subject.name + subject.age()

fun <T> either(first: Boolean, a: T, b: T) = if (first) a else b

fun box(): String {
    var subject = either(true, Tree("oak"), Moon)
    val before = card(subject)
    subject = Moon
    val text = before + listOf(subject, Tree("elm")).sortedBy { it.age() }.joinToString("", transform = ::card)
    return if (text == "oak100moon4elm100") "OK" else text
}
