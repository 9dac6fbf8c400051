class Bag(val items: MutableList<Int> = mutableListOf()) {
    operator fun plusAssign(item: Int) {
        items += item
    }

    operator fun minus(item: Int) = Bag((items - item).toMutableList())
    operator fun rem(divisor: Int) = Bag(items.mapTo(mutableListOf()) { it % divisor })
}

fun box(): String {
    val original = Bag()
    var current = original
    val shelves = arrayOf(original)
    current += 5
    shelves[0] += 8
    current -= 5
    shelves[0] %= 3
    val text = "${original.items}${current.items}${shelves[0].items}"
    return if (text == "[5, 8][8][2, 2]") "OK" else text
}
