class Ring : AbstractMutableList<Int>() {
    private val cells = ArrayList<Int>()
    var removals = ""

    override val size get() = cells.size
    override fun get(index: Int) = cells[index.mod(size)]
    override fun set(index: Int, element: Int) = cells.set(index.mod(size), element)
    override fun add(index: Int, element: Int) = cells.add(index, element)
    override fun removeAt(index: Int) = cells.removeAt(index).also { removals += "i$index" }
    override fun remove(element: Int) = cells.remove(element).also { removals += "e$element" }
}

fun box(): String {
    val ring = Ring()
    val list: MutableList<Int> = ring
    list += listOf(5, 1, 7, 9)
    list.remove(1)
    list.removeAt(1)
    list[-1] += list[2]
    return if (list == listOf(5, 14) && ring.removals == "e1i1") "OK" else "$list ${ring.removals}"
}
