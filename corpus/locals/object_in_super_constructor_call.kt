fun interface Rule {
    fun allows(value: Int): Boolean
}

open class Gate(private val rule: Rule, val onRefusal: () -> String) {
    fun pass(value: Int) = if (rule.allows(value)) "in" else onRefusal()
}

class Minimum(least: Int) : Gate(
    object : Rule {
        override fun allows(value: Int) = value >= least
    },
    { "below $least" },
) {
    constructor(text: String) : this(run { text.length })
}

fun box(): String {
    val text = Minimum(3).pass(3) + ", " + Minimum("four").pass(3)
    return if (text == "in, below 4") "OK" else text
}
