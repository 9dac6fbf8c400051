@JvmInline
value class Digits(private val values: IntArray) : Iterable<Int> {
    val size get() = values.size
    operator fun get(index: Int) = values[index]
    operator fun set(index: Int, digit: Int) = values.set(index, digit % 10)

    override fun iterator() = object : Iterator<Int> {
        var left = size
        override fun hasNext() = left > 0
        override fun next() = this@Digits[--left]
    }
}

fun box(): String {
    val digits = Digits(IntArray(3) { it + 7 })
    digits[2] += 4
    var text = ""
    for (digit in digits) text += digit
    return if (text == "387" && digits.sum() == 18) "OK" else text
}
