// TARGET_BACKEND: JVM
// FILE: Limit.java
public @interface Limit {
    long value();
    String[] units() default {"s"};
    Class<?> kind() default Object.class;
    Level level() default Level.LOW;
    enum Level { LOW, HIGH }
}

// FILE: main.kt
annotation class Quota(val limits: Array<Limit>, val strict: Boolean = true)

inline fun <reified T : Any> limitOf(amount: Long) = Limit(amount, kind = T::class, units = arrayOf("m", "s"), level = Limit.Level.HIGH)

fun box(): String {
    val quota = Quota(arrayOf(limitOf<String>(2), limitOf<IntArray>(3)))
    val total = quota.limits.sumOf { it.value * it.units.size }
    val isSame = quota.limits[0] == limitOf<String>(2) && quota.limits[1].kind == IntArray::class
    return if (total == 10L && isSame && quota.strict) "OK" else "$total"
}
