open class Widget(val id: Int = 1, val label: () -> String = { "w$id" }) {
    constructor(name: String, id: Int = name.length) : this(id, { name + id })
}

class Button(id: Int = 5, val action: Widget.() -> String = { label() + id }) : Widget(id = id + 1) {
    inner class Icon(val size: Int = id * 2, val owner: Widget = this@Button)
}

fun box(): String {
    val button = Button()
    val icon = button.Icon()
    val anonymous = object : Widget("ok") {}
    val text = listOf(Widget().label(), anonymous.label(), button.action(icon.owner), icon.size).joinToString()
    return if (text == "w1, ok2, w65, 12") "OK" else text
}
