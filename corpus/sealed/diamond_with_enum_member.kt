sealed interface Failure
sealed interface Retryable : Failure {
    val delay: Int get() = 1
}
sealed interface Remote : Failure

enum class Http(val code: Int) : Remote { GONE(410), TEAPOT(418) }
data object Offline : Retryable, Remote
data class Busy(override val delay: Int) : Retryable

fun <F : Failure> advice(failure: F): Int = when (failure) {
    Http.GONE -> 0
    Http.TEAPOT -> -1
    is Retryable -> failure.delay
}

fun box(): String {
    val failures = listOf(Http.GONE, Http.TEAPOT, Offline, Busy(30))
    val remote = failures.filterIsInstance<Remote>().sumOf { if (it is Http) it.code else 1 }
    return if (failures.map(::advice) == listOf(0, -1, 1, 30) && remote == 829) "OK" else "remote $remote"
}
