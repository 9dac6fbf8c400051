// TARGET_BACKEND: JVM
import java.util.Optional
import java.util.concurrent.Callable
import java.util.function.BiFunction
import java.util.function.IntSupplier

@JvmInline
value class Name(val text: String)

fun <T> call(callable: Callable<T>): T = callable.call()

fun join(name: Name, count: Int, mark: String = "!") = Name(name.text.repeat(count) + mark)

fun box(): String {
    val joiner = BiFunction<Name, Int, Name>(::join)
    val length = IntSupplier("ab"::length)
    val stored = { joiner.apply(Name("x"), length.asInt) }
    val counts = java.util.TreeMap<String, Int>(Comparator.reverseOrder())
    for (key in listOf("a", "b", "a")) counts.merge(key, 1, Int::plus)
    val text = Optional.of(call(stored)).map(Name::text).orElseGet(::String) + counts
    return if (text == "xx!{b=1, a=2}") "OK" else text
}
