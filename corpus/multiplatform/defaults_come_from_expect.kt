// LANGUAGE: +MultiPlatformProjects
// MODULE: common
// FILE: common.kt
expect fun <T> List<T>.render(separator: String = "-", limit: Int = size - 1): String

expect inline fun timed(start: Long = 5, block: (Long) -> Long): Long

expect var calls: Int

fun report() = listOf(1, 2, 3).render() + timed { it * 2 } + calls

// MODULE: main()()(common)
// FILE: main.kt
actual fun <T> List<T>.render(separator: String, limit: Int) = take(limit).joinToString(separator).also { calls++ }

actual inline fun timed(start: Long, block: (Long) -> Long) = block(start) - start

actual var calls = 0

fun box(): String {
    val text = report() + listOf('a', 'b').render(limit = 2)
    return if (text == "1-251a-b") "OK" else text
}
