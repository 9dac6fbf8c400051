sealed interface Tree<out T>
data object Leaf : Tree<Nothing>
data class Node<T>(val left: Tree<T>, val value: T, val right: Tree<T> = Leaf) : Tree<T>

suspend fun <T> SequenceScope<T>.walk(tree: Tree<T>) {
    when (tree) {
        Leaf -> return
        is Node -> {
            val (left, value, right) = tree
            walk(left)
            yield(value)
            walk(right)
        }
    }
}

fun box(): String {
    val tree = Node(Node(Leaf, 1L), 2L, Node(Node(Leaf, 3L), 4L))
    val values = sequence { walk(tree) }.map { it * it }.toList()
    return if (values == listOf(1L, 4L, 9L, 16L)) "OK" else values.toString()
}
