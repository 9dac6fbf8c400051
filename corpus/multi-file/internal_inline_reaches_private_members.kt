// FILE: counter.kt
private var created = 0

class Counter private constructor(private var count: Long) {
    private fun step(by: Int = 2) = (count + by).also { count = it }

    internal inline fun advance(crossinline by: (Long) -> Int): () -> Long = {
        count++
        step(by(step()))
    }

    companion object {
        internal inline fun create(start: (Int) -> Long) = Counter(start(++created))
    }
}

// FILE: main.kt
fun box(): String {
    val advance = Counter.create { it * 10L }.advance(Long::toInt)
    val values = listOf(advance(), advance())
    return if (values == listOf(26L, 58L)) "OK" else values.toString()
}
