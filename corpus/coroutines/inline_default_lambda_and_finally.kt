import kotlin.coroutines.*

class Lock(val log: StringBuilder) {
    suspend fun mark(sign: Char) = suspendCoroutine { it.resume(log.append(sign).length) }

    suspend inline fun <T> holding(release: () -> Char = { ')' }, action: (Int) -> T): T {
        try {
            return action(mark('('))
        } finally {
            mark(release())
        }
    }

    suspend fun transfer(): Int =
        holding { outer -> holding({ ']'.takeIf { mark('-') > 0 } ?: '?' }) { inner -> return outer * 10 + inner } }
}

fun box(): String {
    val lock = Lock(StringBuilder())
    lock::transfer.startCoroutine(Continuation(EmptyCoroutineContext) { lock.log.append(it.getOrThrow()) })
    return if (lock.log.toString() == "((-])12") "OK" else lock.log.toString()
}
