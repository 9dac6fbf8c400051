class Basket {
    val items: List<String>
        field = mutableListOf()

    val total: Number
        field: Int = 40

    fun add(item: String): Int {
        items.add(item)
        return total + items.size
    }
}

fun box(): String {
    val basket = Basket()
    val sums = listOf("fig", "nut").map(basket::add)
    val view = Basket::items
    return if (sums == listOf(41, 42) && view(basket).last() == "nut") "OK" else "$sums ${basket.items}"
}
