enum class Unit3(val factor: Long, vararg val aliases: String) {
    METRE,
    KILOMETRE(3, "km"),
    MILE(1609L, "mi", "mile");

    constructor() : this(1L)
    constructor(zeros: Int, alias: String) : this("1".padEnd(zeros + 1, '0').toLong(), alias, alias.uppercase())

    val label: String

    init {
        label = aliases.lastOrNull() ?: name.lowercase()
    }
}

fun box(): String {
    val text = Unit3.entries.joinToString { it.label + it.factor }
    return if (text == "metre1, KM1000, mile1609") "OK" else text
}
