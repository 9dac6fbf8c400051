@JvmInline
value class Tagged<T>(val content: T) {
    fun <R> map(transform: (T) -> R): Tagged<R> = Tagged(transform(content))
}

interface Source<out T> {
    fun next(step: Int = 1): T
}

class Counter(private var count: Int) : Source<Tagged<Int>> {
    override fun next(step: Int): Tagged<Int> {
        count += step
        return Tagged(count)
    }
}

fun box(): String {
    val source: Source<Tagged<Int>> = Counter(10)
    val label = source.next().map { "n$it" }
    val erased: Source<Any> = source
    val same = erased.next(4) == Tagged(15)
    return if (label.content == "n11" && same) "OK" else "$label $same"
}
