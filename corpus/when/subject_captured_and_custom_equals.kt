class Loose(val text: String, val log: StringBuilder) {
    override fun equals(other: Any?): Boolean {
        log.append('=')
        return other is Loose && other.text.equals(text, ignoreCase = true)
    }

    override fun hashCode() = text.length
}

fun box(): String {
    val log = StringBuilder()
    fun word(text: String) = Loose(text, log.append(text))
    val reader = when (val subject = word("B")) {
        word("a"), word("b"), word("c") -> ({ subject.text + subject.hashCode() })
        else -> ({ "none" })
    }
    return if (reader() == "B1" && log.toString() == "Ba=b=") "OK" else log.toString()
}
