import kotlin.coroutines.*

class Meter(var total: Int = 0) {
    fun add(amount: Int, bonus: Int = 1): Int {
        total += amount + bonus
        return total
    }
}

suspend fun eachOf(vararg amounts: Int, action: suspend (Int) -> Unit) {
    for (amount in amounts) action(amount)
}

fun box(): String {
    val meter = Meter()
    val plain: (Int) -> Unit = { meter.total *= it }
    suspend {
        eachOf(1, 2, action = meter::add)
        eachOf(10, action = plain)
    }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    return if (meter.total == 50) "OK" else "total ${meter.total}"
}
