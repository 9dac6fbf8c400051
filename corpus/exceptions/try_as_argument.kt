class Refused(val code: Int) : RuntimeException("refused $code")

fun admit(code: Int): Long = if (code % 2 == 0) code.toLong() else throw Refused(code)

fun triple(first: Long, second: Long, third: String) = "$first/$second/$third"

fun box(): String {
    var cleanups = 0
    val text = triple(
        admit(2),
        10 + try {
            admit(3)
        } catch (e: Refused) {
            -e.code.toLong()
        } finally {
            cleanups++
        },
        try { "n" + admit(4) } finally { cleanups += 10 },
    )
    return if (text == "2/7/n4" && cleanups == 11) "OK" else "$text $cleanups"
}
