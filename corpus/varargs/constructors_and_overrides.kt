abstract class Menu<T>(vararg val defaults: T) {
    abstract fun pick(vararg choices: T): List<T>
}

class Drinks(first: String, vararg more: String) : Menu<String>(first, *more) {
    constructor(count: Int) : this("tea", *Array(count) { "cup$it" })

    override fun pick(vararg choices: String) = choices.filter { it in defaults }
}

fun box(): String {
    val menu: Menu<String> = Drinks(2)
    val anonymous = object : Menu<Int?>(1, null) {
        override fun pick(vararg choices: Int?) = listOf(*defaults, *choices)
    }
    val text = "${menu.pick("cup1", "ale", "tea")}${anonymous.pick()}"
    return if (text == "[cup1, tea][1, null]") "OK" else text
}
