// TARGET_BACKEND: JVM
// FILE: Builder.java
import java.util.*;

public abstract class Builder<B extends Builder<B>> {
    public final List<Object> parts = new ArrayList<>();
    @SuppressWarnings("unchecked") public B add(Collection<? extends Number> more) { parts.addAll(more); return (B) this; }
    public <C extends Collection<? super String>> C into(C target) { for (Object it : parts) target.add("" + it); return target; }
    public interface Step<T> { T next(T from); default T twice(T from) { return next(next(from)); } }
    public static <T> T walk(T from, Step<T> step) { return step.twice(from); }
}

// FILE: main.kt
class Numbers : Builder<Numbers>() {
    override fun add(more: Collection<Number>): Numbers = super.add(more + more.size)
}

fun box(): String {
    val any: Builder<*> = Numbers().add(listOf(7))
    val count: Int = Builder.walk(1) { it * 3 }
    val texts: MutableList<Any> = any.add(setOf(count.toLong())).into(mutableListOf<Any>(0))
    return if (texts == listOf(0, "7", "1", "9", "1")) "OK" else "$texts"
}
