fun primes(limit: Int) = iterator {
    val found = mutableListOf<Int>()
    var candidate = 1
    search@ while (candidate < limit) {
        candidate++
        for (prime in found) {
            if (prime * prime > candidate) break
            if (candidate % prime == 0) continue@search
        }
        found += candidate
        yield(candidate)
    }
    yieldAll(found.takeLast(1).map(Int::unaryMinus))
}

fun box(): String {
    val text = primes(12).asSequence().joinToString(" ")
    return if (text == "2 3 5 7 11 -11") "OK" else text
}
