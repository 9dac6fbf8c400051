import kotlin.coroutines.*

fun box(): String {
    var probes = 0
    suspend fun isTooHigh(guess: Int): Boolean = suspendCoroutine {
        probes++
        it.resume(guess > 37)
    }
    tailrec suspend fun search(low: Int = 0, high: Int = 64): Int {
        val middle = (low + high) / 2
        if (middle == low) return low
        return if (isTooHigh(middle)) search(low, middle) else search(high = high, low = middle)
    }

    var found = -1
    suspend { search() }.startCoroutine(Continuation(EmptyCoroutineContext) { found = it.getOrThrow() })
    return if (found == 37 && probes == 6) "OK" else "$found $probes"
}
