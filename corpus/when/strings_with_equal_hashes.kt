fun route(command: String?): Int = when (command) {
    "Aa", "go" -> 1
    "BB" -> 2
    "AaAa", "BBBB" -> 3
    "" -> 4
    null -> 5
    else -> when (command.length) {
        1, 2 -> 6
        else -> 7
    }
}

fun box(): String {
    val text = listOf("Aa", "BB", "C#", "BBBB", "AaBB", "", null, "g" + 'o').map(::route).joinToString("")
    return if (text == "12637451") "OK" else text
}
