// TARGET_BACKEND: JVM
// FILE: Shape.java
public interface Shape<T> {
    T size();
    default String describe(int... scales) { return "s" + size() + scales.length; }
    static Shape raw(Shape<?> shape) { return shape; }
}

// FILE: Square.java
public abstract class Square implements Solid {
    @Override public Long size() { return 4L; }
}

// FILE: main.kt
interface Solid : Shape<Long> {
    fun volume(depth: Long = size()) = size() * depth
}

class Cube : Square() {
    override fun describe(vararg scales: Int) = super.describe(*scales, 1) + volume()
}

class Wrapped(inner: Solid) : Solid by inner

fun box(): String {
    val text = Shape.raw(Cube()).describe(7) + " " + Wrapped(Cube()).volume(2)
    return if (text == "s4216 8") "OK" else text
}
