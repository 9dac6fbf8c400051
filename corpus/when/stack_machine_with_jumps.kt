fun execute(code: String): List<Int> {
    val stack = ArrayDeque<Int>()
    var counter = 0
    while (counter < code.length) {
        stack += when (val op = code[counter++]) {
            in '0'..'9' -> op - '0'
            '+' -> stack.removeLast() + stack.removeLast()
            'd' -> stack.last()
            ' ' -> continue
            'j' -> if (stack.last() < 20) { counter = 1; continue } else -1
            else -> break
        }
    }
    return stack
}

fun box(): String {
    val stack = execute("3d +j7q8")
    return if (stack == listOf(24, -1, 7)) "OK" else stack.toString()
}
