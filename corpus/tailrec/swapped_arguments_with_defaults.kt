tailrec fun fibonacci(steps: Int, current: Long = 0, next: Long = current + 1): Long =
    if (steps == 0) current else fibonacci(next = current + next, current = next, steps = steps - 1)

tailrec fun String.dropPairs(removed: Int = 0): Pair<String, Int> {
    val at = indexOf("()")
    return when {
        at < 0 -> this to removed
        else -> removeRange(at, at + 2).dropPairs(removed + 1)
    }
}

fun box(): String {
    val (rest, removed) = "(()())(".dropPairs()
    val number = fibonacci(50)
    return if (number == 12586269025L && rest == "(" && removed == 3) "OK" else "$number $rest $removed"
}
