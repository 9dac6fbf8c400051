class Journal {
    var text = ""
    inline fun <T> section(name: String, body: () -> T): T {
        text += "<$name"
        try {
            return body()
        } finally {
            text += ">"
        }
    }
}

fun Journal.firstNegative(values: IntArray): Int? {
    section("all") {
        for (value in values) section("$value") { if (value < 0) return value }
    }
    return null
}

fun box(): String {
    val journal = Journal()
    val found = journal.firstNegative(intArrayOf(1, -2, 3)) ?: journal.section("x") { 0 }
    val missing = journal.firstNegative(intArrayOf())
    return if (found == -2 && missing == null && journal.text == "<all<1><-2>><all>") "OK" else journal.text
}
