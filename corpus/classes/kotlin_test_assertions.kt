import kotlin.test.*

class Queue<T>(private val capacity: Int) {
    private val items = ArrayDeque<T>()
    val head: T? get() = items.firstOrNull()

    fun offer(item: T) = apply {
        check(items.size < capacity) { "full" }
        items.addLast(item)
    }
}

fun box(): String {
    val queue = Queue<Any>(1)
    assertNull(queue.head)
    val head = queue.offer("job").head
    assertIs<String>(head)
    assertEquals(3, head.length)
    val error = assertFailsWith<IllegalStateException> { queue.offer('x') }
    assertTrue { error.message == "full" }
    return "OK"
}
