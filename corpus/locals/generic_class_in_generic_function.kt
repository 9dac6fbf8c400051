fun <T : Comparable<T>> sortedCopy(items: List<T>, descending: Boolean): List<T> {
    class Node<M>(val item: T, val mark: M) {
        var before: Node<M>? = null
        var after: Node<M>? = null

        fun insert(new: T): Node<M> = apply {
            if (new < item != descending) before = before?.insert(new) ?: Node(new, mark)
            else after = after?.insert(new) ?: Node(new, mark)
        }

        fun flatten(): List<T> = before?.flatten().orEmpty() + item + after?.flatten().orEmpty()
    }
    return items.drop(1).fold(Node(items[0], Unit), Node<Unit>::insert).flatten()
}

fun box(): String {
    val text = "${sortedCopy(listOf(2, 3, 1), false)}${sortedCopy(listOf("b", "a", "c"), true)}"
    return if (text == "[1, 2, 3][c, b, a]") "OK" else text
}
