open class Slot {
    open var content: Any? = null

    fun describe(): String {
        if (content !is String) return "other:" + content.toString()
        val text = content as? String ?: return "changed"
        return text + content.toString().length
    }
}

class Shy : Slot() {
    override var content: Any? = "once"
        get() = field.also { field = null }
}

fun box(): String {
    val slots = listOf(Slot(), Slot().apply { content = "ab" }, Shy())
    val text = slots.joinToString(" ", transform = Slot::describe)
    return if (text == "other:null ab2 changed") "OK" else text
}
