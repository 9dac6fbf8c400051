interface Greeter {
    val name: String
    fun greet(mark: Char = '!'): String = "hi $name$mark"
}

class Person(override val name: String) : Greeter

@JvmInline
value class Guest(val host: Greeter) : Greeter by host {
    override fun toString() = "guest of ${host.name}"
}

fun <G : Greeter> twice(greeter: G) = greeter.greet() + greeter.greet('?')

fun box(): String {
    val guest = Guest(Guest(Person("Ada")))
    val text = twice(guest) + " " + guest
    return if (text == "hi Ada!hi Ada? guest of Ada") "OK" else text
}
