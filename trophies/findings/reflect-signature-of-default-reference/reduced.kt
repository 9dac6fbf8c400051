class Cell<V>(val item: V) { fun read() = item }
fun <V> fetch(cell: Cell<V>, how: () -> V = cell::read) = how()
