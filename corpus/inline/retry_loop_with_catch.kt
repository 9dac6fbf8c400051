inline fun <T> retry(times: Int, onFailure: (Int) -> Unit = {}, attempt: (Int) -> T): T? {
    var round = 0
    while (round < times) {
        try {
            return attempt(round)
        } catch (e: IllegalStateException) {
            onFailure(round)
        } finally {
            round++
        }
    }
    return null
}

fun box(): String {
    var log = ""
    val value = 100 + (retry(3, { log += "f$it" }) { check(it == 2); it * 7 } ?: 0)
    val nothing = retry(2) { outer -> retry<Int>(1, { log += "g$outer"; error("again") }) { error("inner") } }
    return if (value == 114 && nothing == null && log == "f0f1g0g1") "OK" else "$value $log"
}
