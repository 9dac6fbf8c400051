// TARGET_BACKEND: JVM
// FILE: Bean.java
import java.util.*;

public class Bean<T extends Comparable<T>> {
    private T value;
    protected static int changes;
    public T getValue() { return value; }
    public void setValue(T value) { this.value = value; changes++; }
    public boolean isEmpty() { return value == null; }
    public List<? extends T> with(T[] others) { return Arrays.asList(others); }
}

// FILE: main.kt
class Counter : Bean<Int>() {
    fun bump() = { value++ + changes }
}

fun box(): String {
    val counter = Counter()
    val wasEmpty = counter.isEmpty
    counter.value = counter.value ?: 4
    counter.value *= counter.with(arrayOf(2, 3)).last()
    val bumped = counter.bump()()
    return if (wasEmpty && bumped == 15 && counter.value == 13) "OK" else "$bumped ${counter.value}"
}
