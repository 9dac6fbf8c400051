// FILE: base.kt
package base

abstract class View {
    protected var depth = 0
    protected open fun draw(mark: Char = '*') = "$mark$depth"
    protected inline fun <T> nested(body: () -> T): T = try { depth++; body() } finally { depth-- }

    protected companion object {
        fun frame(text: String) = "[$text]"
    }
}

// FILE: main.kt
class Panel : base.View() {
    fun render(): () -> String = {
        val child = object {
            fun paint() = nested { depth *= 2; draw() }
        }
        frame(nested(child::paint) + draw('#'))
    }
}

fun box(): String {
    val text = Panel().render()()
    return if (text == "[*4#2]") "OK" else text
}
