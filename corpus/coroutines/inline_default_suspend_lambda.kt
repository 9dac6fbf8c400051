import kotlin.coroutines.*

class Lock(val log: StringBuilder) {
    suspend fun mark(sign: Char) = suspendCoroutine { it.resume(log.append(sign).length) }

    suspend inline fun <T> holding(release: suspend () -> Int = { mark(')') }, action: (Int) -> T): T {
        try {
            return action(mark('('))
        } finally {
            release()
        }
    }

    suspend fun transfer(): Int =
        holding { outer -> holding({ mark(']') }) { inner -> return outer * 10 + inner } }
}

fun box(): String {
    val lock = Lock(StringBuilder())
    lock::transfer.startCoroutine(Continuation(EmptyCoroutineContext) { lock.log.append(it.getOrThrow()) })
    return if (lock.log.toString() == "((])12") "OK" else lock.log.toString()
}
