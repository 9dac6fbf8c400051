interface Status {
    fun code(): Int = 0
}

class Paused(val seconds: Long) : Status
class Failed(val reason: String?) : Status {
    override fun code() = -1
}

fun summary(status: Any?): String {
    val isPaused = status is Paused
    val hasReason = status is Failed && status.reason != null
    if (hasReason) return status.reason.uppercase()
    if (isPaused && status.seconds > 9) return "long"
    return if (status is Paused || status is Failed) "c${status.code()}" else "?"
}

fun box(): String {
    val text = listOf(Paused(10), Paused(1), Failed("io"), Failed(null), null).joinToString(" ", transform = ::summary)
    return if (text == "long c0 IO c-1 ?") "OK" else text
}
