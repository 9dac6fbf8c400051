data class Generator(var state: ULong = 1u, val increment: UShort = 7u) : Iterator<UByte> {
    override fun hasNext() = state != 0uL

    override fun next(): UByte {
        state = state * 0x100u + increment
        return (state shr 8).toUByte()
    }
}

fun box(): String {
    val generator = Generator()
    val bytes = generator.asSequence().take(2).toList()
    val (state, increment) = generator.copy(increment = UShort.MAX_VALUE)
    if (bytes.sumOf(UByte::toUInt) != 8u || state + increment != 132870uL) return "$bytes $state"
    return if ("$generator" == "Generator(state=67335, increment=7)") "OK" else "$generator"
}
