open class Problem(val code: Int) : Exception()
class Timeout : Problem(408)

inline fun <reified E : Throwable> expecting(block: () -> Unit): E? {
    try {
        block()
    } catch (expected: E) {
        return expected
    }
    return null
}

fun box(): String {
    var inner: Timeout? = null
    val outer = expecting<Problem> {
        inner = expecting<Timeout> { throw Timeout() }
        expecting<Timeout> { throw Problem(500) }
    }
    return if (outer?.code == 500 && inner?.code == 408 && expecting<Problem> {} == null) "OK" else "codes"
}
