interface Store<K, V> {
    var last: K?
    operator fun get(key: K): V?
    operator fun set(key: K, value: V)
}

class MapStore<K, V> : Store<K, V> {
    private val entries = linkedMapOf<K, V>()
    override var last: K? = null
    override fun get(key: K) = entries[key].also { last = key }
    override fun set(key: K, value: V) {
        entries[key] = value
    }
}

class Tally(private val inner: Store<Char, Int> = MapStore()) : Store<Char, Int> by inner {
    override fun get(key: Char): Int = inner[key] ?: 0
}

fun box(): String {
    val tally = Tally()
    for (letter in "banana") tally[letter]++
    return if (tally['a'] == 3 && tally['z'] == 0 && tally.last == 'z') "OK" else "${tally['a']}"
}
