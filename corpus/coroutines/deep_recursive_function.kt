class Chain(val weight: Int, val next: Chain?)

fun box(): String {
    val chain = (1..200).fold(null as Chain?) { next, weight -> Chain(weight, next) }
    val isHeavy = DeepRecursiveFunction<Chain, Boolean> { it.weight > 198 }
    val total = DeepRecursiveFunction<Chain?, Long> { link ->
        when {
            link == null -> 0L
            isHeavy.callRecursive(link) -> callRecursive(link.next)
            else -> link.weight + callRecursive(link.next)
        }
    }
    val sum = total(chain)
    return if (sum == 19701L) "OK" else "sum $sum"
}
