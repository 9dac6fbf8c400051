interface Cache<T> {
    fun orDefault(value: T, default: T & Any): T & Any = value ?: default
}

class Counts : Cache<Int?> {
    override fun orDefault(value: Int?, default: Int): Int = super.orDefault(value, default) + 1
}

fun <T> Iterable<T>.present(each: (T & Any) -> Unit) {
    for (item in this) if (item != null) each(item)
}

fun box(): String {
    val cache: Cache<Int?> = Counts()
    var total = cache.orDefault(null, 10)
    listOf(1, null, 2).present { total += cache.orDefault(it, 0) }
    return if (total == 16) "OK" else "total $total"
}
