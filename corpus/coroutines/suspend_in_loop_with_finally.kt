import kotlin.coroutines.*

class Scheduler {
    val waiting = ArrayDeque<() -> Unit>()
    suspend fun <T> later(value: T): T = suspendCoroutine { next -> waiting.addLast { next.resume(value) } }
}

fun box(): String {
    val scheduler = Scheduler()
    var log = ""
    suspend {
        for (round in 1..3) {
            try {
                if (scheduler.later(round) == 2) continue
                log += round
            } finally {
                log += scheduler.later('.')
            }
        }
    }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    while (scheduler.waiting.isNotEmpty()) scheduler.waiting.removeFirst()()
    return if (log == "1..3.") "OK" else log
}
