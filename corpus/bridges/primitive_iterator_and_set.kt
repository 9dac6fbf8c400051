class Bits(private val word: Int) : AbstractSet<Int>() {
    override val size get() = word.countOneBits()
    override fun contains(element: Int) = word ushr element and 1 == 1

    override fun iterator(): IntIterator = object : IntIterator() {
        var rest = word
        override fun hasNext() = rest != 0
        override fun nextInt() = rest.countTrailingZeroBits().also { rest = rest and rest - 1 }
    }
}

fun box(): String {
    val bits = Bits(0b101010)
    var sum = 0
    for (bit in bits) sum += bit
    val loose: Set<Any?> = bits
    return if (sum == 9 && bits == setOf(1, 3, 5) && 3 in loose && "3" !in loose && null !in loose) "OK" else "$bits"
}
