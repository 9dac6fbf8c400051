const val DEBUG = false
const val LEVEL = 2

fun box(): String {
    var log = ""
    fun note(mark: Char, answer: Boolean) = answer.also { log += mark }

    if (DEBUG && note('a', true)) log += "1"
    if (note('b', true) && DEBUG) log += "2"
    if (note('c', false) || !DEBUG) log += "3"
    if (DEBUG and note('d', true)) log += "4"
    while (DEBUG) log += "5"
    do log += "6" while (LEVEL < 2)
    log += when (LEVEL) {
        1 -> "low"
        2 -> 0 * log.also { log = "" }.length
        else -> "high"
    }
    return if (log == "bc3d60") "OK" else log
}
