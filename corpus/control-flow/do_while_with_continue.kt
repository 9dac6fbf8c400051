fun collatz(start: Int): String {
    var value = start
    var path = ""
    do {
        val even = value % 2 == 0
        if (even) {
            value /= 2
            continue
        }
        path += "$value>"
        value = if (value == 1) break else value * 3 + 1
    } while (even || value < 50)
    return path + value
}

fun box(): String {
    val text = collatz(6) + " " + collatz(7)
    return if (text == "3>5>1>1 7>11>17>52") "OK" else text
}
