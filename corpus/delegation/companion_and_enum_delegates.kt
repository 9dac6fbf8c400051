fun interface Pricing {
    fun price(units: Int): Int
}

enum class Plan(rate: Int) : Pricing by Pricing({ it * rate }) {
    BASIC(3),
    BULK(2) {
        override fun price(units: Int) = super.price(units) + 10
    };

    val sample by lazy { price(ordinal + 1) }

    companion object : Comparator<Plan> by compareBy({ it.price(100) })
}

fun box(): String {
    val text = Plan.entries.sortedWith(Plan).joinToString { "$it=${it.sample}" }
    return if (text == "BULK=14, BASIC=3") "OK" else text
}
