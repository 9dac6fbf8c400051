enum class Bucket(private val accepts: IntRange) {
    SMALL(0..9),
    LARGE(10..99);

    var hits = 0
        private set
    lateinit var last: String

    companion object {
        const val LIMIT = 99

        operator fun invoke(value: Int) = entries.find { value.coerceAtMost(LIMIT) in it.accepts }?.apply {
            hits++
            last = "v$value"
        }
    }
}

fun box(): String {
    val chosen = listOf(3, 500, 12, -1).map { Bucket(it) }
    val text = "$chosen ${Bucket.LARGE.hits} ${Bucket.LARGE.last}"
    return if (text == "[SMALL, LARGE, LARGE, null] 2 v12") "OK" else text
}
