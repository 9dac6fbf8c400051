private const val START = 3
private val table = IntArray(START) { it * it }
private val total by lazy { table.sum() }

internal var cursor = START
    get() = field++
    private set

val next: Int get() = table[cursor % table.size]

fun box(): String {
    cursor = 1
    val values = listOf(next, next, next)
    cursor += 10
    return if (values == listOf(1, 4, 0) && cursor == 14 && total == 5) "OK" else values.toString()
}
