sealed interface Stack<out T> : Iterable<T> {
    override fun iterator(): Iterator<T> =
        generateSequence(this as? Push<T>) { it.below as? Push<T> }.map { it.top }.iterator()

    companion object {
        operator fun <T> get(vararg items: T): Stack<T> = items.fold<T, Stack<T>>(Empty) { stack, item -> stack + item }
    }
}

data object Empty : Stack<Nothing>
data class Push<T>(val top: T, val below: Stack<T>) : Stack<T>

operator fun <T> Stack<T>.plus(item: T): Stack<T> = Push(item, this)

fun box(): String {
    var stack: Stack<Any?> = Stack["a", "b"]
    stack += null
    return if (stack.toList() == listOf(null, "b", "a") && Stack['x'] == Push('x', Empty)) "OK" else "$stack"
}
