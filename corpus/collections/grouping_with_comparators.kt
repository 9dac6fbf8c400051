data class Sale(val city: String, val day: Int, val amount: Long?)

fun box(): String {
    val sales = listOf(Sale("b", 1, 5), Sale("a", 2, null), Sale("b", 3, 7), Sale("a", 1, 12), Sale("c", 1, 1))
    val totals = sales.groupingBy(Sale::city).fold(0L) { sum, (_, _, amount) -> sum + (amount ?: 0) }

    val order = compareByDescending<Map.Entry<String, Long>> { it.value }.thenBy { it.key }
    val ranking = totals.entries.sortedWith(order).joinToString("") { (city) -> city }

    val (early, late) = sales.sortedWith(compareBy(nullsLast(), Sale::amount)).partition { it.day == 1 }
    val gaps = early.zipWithNext { a, b -> b.amount!! - a.amount!! }

    val text = "$ranking $gaps ${late.map(Sale::day)}"
    return if (text == "abc [4, 7] [3, 2]") "OK" else text
}
