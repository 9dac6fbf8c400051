interface ByKey<K> {
    fun find(key: K, fallback: String): CharSequence
}

interface ByFallback<F> {
    fun find(key: Int, fallback: F): F
}

interface Both : ByKey<Int>, ByFallback<String> {
    override fun find(key: Int, fallback: String): String = if (key > 0) "k$key" else fallback
}

object Index : Both

fun <K> viaKey(source: ByKey<K>, key: K) = source.find(key, "none")
fun <F> viaFallback(source: ByFallback<F>, fallback: F) = source.find(0, fallback)

fun box(): String {
    val text = "${viaKey(Index, 3)} ${viaFallback(Index, "gone")} ${Index.find(1, "")}"
    return if (text == "k3 gone k1") "OK" else text
}
