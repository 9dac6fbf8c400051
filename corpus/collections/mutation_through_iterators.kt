class Inventory : Iterable<Pair<String, Int>> {
    private val stock = linkedMapOf("nut" to 2, "bolt" to 1, "pin" to 3)

    fun sellOneOfEach() = with(stock.entries.iterator()) {
        for (entry in this) if (entry.value == 1) remove() else entry.setValue(entry.value - 1)
    }

    override fun iterator() = stock.toList().iterator()
}

fun box(): String {
    val rows = Inventory().apply(Inventory::sellOneOfEach).toMutableList()
    val cursor = rows.listIterator()
    while (cursor.hasNext()) cursor.next().let { (name, count) -> if (count > 1) cursor.add(name.take(1) to 0) }
    rows -= "nut" to 1
    return if (rows.toString() == "[(pin, 2), (p, 0)]") "OK" else rows.toString()
}
