// TARGET_BACKEND: JVM
// FILE: first.kt
@file:JvmName("Tools")
@file:JvmMultifileClass
package tools

const val WIDTH = 4
private fun filler() = '.'
fun String.padded(width: Int = WIDTH) = padEnd(width, filler())

// FILE: second.kt
@file:JvmName("Tools")
@file:JvmMultifileClass
package tools

var uses = 0
inline fun <T> counted(block: () -> T) = block().also { uses++ }

// FILE: main.kt
import tools.*

fun box(): String {
    val text = counted { listOf("a", "bc").joinToString("") { it.padded() } } + uses
    return if (text == "a...bc..1") "OK" else text
}
