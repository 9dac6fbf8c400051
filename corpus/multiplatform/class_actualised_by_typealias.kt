// LANGUAGE: +MultiPlatformProjects
// MODULE: common
// FILE: common.kt
expect open class Stack<T>() {
    fun push(item: T): Int
    open val top: T?
}

class Undo : Stack<String>() {
    override val top get() = super.top?.uppercase()
}

fun lastOf(vararg edits: String) = Undo().apply { edits.forEach(::push) }.top

// MODULE: main()()(common)
// FILE: main.kt
open class ListStack<T> {
    val items = mutableListOf<T>()
    fun push(item: T) = items.apply { add(item) }.size
    open val top: T? get() = items.lastOrNull()
}

actual typealias Stack<T> = ListStack<T>

fun box(): String {
    val text = "${lastOf("cut", "paste")} ${Undo().items}"
    return if (text == "PASTE []") "OK" else text
}
