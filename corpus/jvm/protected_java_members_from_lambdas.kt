// TARGET_BACKEND: JVM
// FILE: base/Widget.java
package base;

public abstract class Widget<T> {
    protected static int created = 0;
    protected long weight = 2;
    protected Widget(int... sizes) { created += sizes.length; }
    protected static String tag(int number) { return "#" + number; }
    protected T pick(T first, T second) { return second; }
    protected int getDepth() { return 3; }
}

// FILE: main.kt
import base.Widget

class Button : Widget<Int>(4, 5) {
    inner class Face {
        fun text(): String = tag(created) + super@Button.pick(1, depth)
    }

    fun press(): String {
        val grow = { weight *= 2; created++ }
        val label = object { val text: String = tag(grow()) }
        return label.text + Face().text() + listOf(weight).map { it + depth }
    }
}

fun box(): String {
    val text = Button().press()
    return if (text == "#2#33[7]") "OK" else text
}
