object Numbers {
    var rounds = 0

    tailrec fun gcd(first: ULong, vararg rest: Long): ULong {
        rounds++
        if (rest.isEmpty()) return first
        val tail = rest.copyOfRange(1, rest.size)
        return when (val second = rest[0].toULong()) {
            0uL -> gcd(first, *tail)
            else -> Numbers.gcd(second, (first % second).toLong(), *tail)
        }
    }
}

fun box(): String {
    Numbers.rounds = 0
    val divisor = Numbers.gcd(36u, 24, 18)
    return if (divisor == 6uL && Numbers.rounds == 8) "OK" else "$divisor ${Numbers.rounds}"
}
