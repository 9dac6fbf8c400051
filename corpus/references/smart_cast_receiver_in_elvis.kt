interface Animal {
    fun sound(): String
}

class Dog(val tricks: Int) : Animal {
    override fun sound() = "woof"
    fun perform(times: Int = tricks) = "*".repeat(times)
}

fun run0(action: () -> String) = action()

fun show(candidate: Any?): String {
    val speak = (candidate as? Animal ?: return "nobody")::sound
    return speak() + if (candidate is Dog) run0(candidate::perform) else ""
}

fun box(): String {
    val cat = object : Animal {
        override fun sound() = "meow"
    }
    val text = listOf(Dog(2), cat, "stone").joinToString(" ", transform = ::show)
    return if (text == "woof** meow nobody") "OK" else text
}
