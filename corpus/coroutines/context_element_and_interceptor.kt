import kotlin.coroutines.*

class User(val name: String) : AbstractCoroutineContextElement(User) {
    companion object Key : CoroutineContext.Key<User>
}

class Counting : AbstractCoroutineContextElement(ContinuationInterceptor), ContinuationInterceptor {
    var resumed = 0
    override fun <T> interceptContinuation(continuation: Continuation<T>) = Continuation<T>(continuation.context) {
        resumed++
        continuation.resumeWith(it)
    }
}

suspend inline fun currentUser() = coroutineContext[User]?.name

fun box(): String {
    val counting = Counting()
    var text: String? = null
    suspend { currentUser() + coroutineContext.minusKey(User)[User] }
        .startCoroutine(Continuation(User("eve") + counting) { text = it.getOrThrow() })
    return if (text == "evenull" && counting.resumed == 1) "OK" else "$text ${counting.resumed}"
}
