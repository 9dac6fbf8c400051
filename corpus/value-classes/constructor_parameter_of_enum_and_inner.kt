@JvmInline
value class Weight(val grams: Int = 5)

enum class Coin(val weight: Weight = Weight()) {
    SMALL,
    LARGE(Weight(9)),
}

sealed class Container(val tare: Weight) {
    inner class Filled(vararg val coins: Coin, val extra: Weight? = tare) {
        fun total() = Weight(coins.sumOf { it.weight.grams } + (extra?.grams ?: 0))
    }
}

object Purse : Container(Weight(20))

fun box(): String {
    val totals = listOf(Purse.Filled(Coin.SMALL, Coin.LARGE), Purse.Filled(extra = null)).map { it.total() }
    return if (totals == listOf(Weight(34), Weight(0))) "OK" else totals.toString()
}
