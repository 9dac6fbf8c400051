class Memo<K, V>(private val compute: Memo<K, V>.(K) -> V) {
    private val known = linkedMapOf<K, V>()
    val size get() = known.size
    operator fun get(key: K): V = known.getOrPut(key) { compute(key) }
}

fun box(): String {
    var misses = 0
    val paths = Memo<Pair<Int, Int>, Long> { (right, down) ->
        misses++
        if (right == 0 || down == 0) return@Memo 1
        listOf(right - 1 to down, right to down - 1).sumOf(this::get)
    }
    val count = paths[3 to 3]
    return if (count == 20L && misses == 15 && paths.size == misses) "OK" else "$count $misses"
}
