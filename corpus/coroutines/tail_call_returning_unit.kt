import kotlin.coroutines.*

class Mailbox {
    var receiver: Continuation<String>? = null
    suspend fun receive(): String = suspendCoroutine { receiver = it }

    suspend fun skip() {
        receive()
    }

    suspend fun skipIf(wanted: Boolean) = if (wanted) skip() else Unit
}

fun box(): String {
    val mailbox = Mailbox()
    val results = mutableListOf<Any>()
    suspend {
        results.add(mailbox.skipIf(true))
        results.add(mailbox.receive())
    }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    for (letter in listOf("lost", "kept")) mailbox.receiver?.resume(letter)
    return if (results == listOf(Unit, "kept")) "OK" else "${results.size} results"
}
