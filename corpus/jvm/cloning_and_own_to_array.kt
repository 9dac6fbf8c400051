// TARGET_BACKEND: JVM
class Row(var cells: IntArray) : Cloneable {
    public override fun clone(): Row = (super.clone() as Row).also { it.cells = cells.clone() }
}

class Ring<T>(private vararg val items: T) : AbstractCollection<T>() {
    var copies = 0
    override val size get() = items.size
    override fun iterator() = items.iterator()
    public override fun toArray(): Array<Any?> = Array<Any?>(size) { items[(it + copies) % size] }.also { copies++ }
}

fun box(): String {
    val row = Row(intArrayOf(1, 2))
    val copy = row.clone().apply { cells[0] += 4 }
    val ring = Ring(row, copy)
    val sums = (ArrayList(ring) + ArrayList(ring)).map { it.cells.sum() }
    return if (sums == listOf(3, 7, 7, 3)) "OK" else "$sums"
}
