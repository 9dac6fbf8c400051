fun digits(vararg values: Int, base: Int = 10): Int {
    val number = values.fold(0) { sum, digit -> sum * base + digit }
    values.fill(0)
    return number
}

fun <T> surround(edge: T, vararg middle: T): List<T> = listOf(edge, *middle, edge)

fun box(): String {
    val pair = intArrayOf(1, 2)
    val long = digits(9, *pair, 3, *pair)
    val binary = digits(values = pair, base = 2)
    val framed = surround<String?>(null, *arrayOf("a"), "b")
    if (pair[1] != 2) return "the spread array was shared"
    return if (long == 912312 && binary == 4 && framed == listOf(null, "a", "b", null)) "OK" else "$long $binary $framed"
}
