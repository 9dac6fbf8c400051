fun box(): String {
    val log = StringBuilder()
    operator fun Int.iterator() = (1..this).iterator()
    operator fun String.unaryMinus() = log.append(this).length
    operator fun Long.component1() = (this shr 32).toInt()
    operator fun Long.component2() = toInt()
    operator fun Char.contains(text: String) = text.all { it <= this }
    infix fun Int.times(action: (Int) -> Unit) {
        for (round in this) action(round)
    }

    val (high, low) = 0x2_0000_0003L
    high times { -"h$it" }
    val length = -"l$low"
    return if (length == 6 && "$log" in 'l' && "z" !in 'l') "OK" else "$log"
}
