import kotlin.coroutines.*
import kotlin.coroutines.intrinsics.*

@RestrictsSuspension
class Generator<T : Any>(body: suspend Generator<T>.() -> Unit) {
    private var current: T? = null
    private var step: Continuation<Unit>? = null
    private val start = body

    suspend fun emit(value: T): Unit = suspendCoroutineUninterceptedOrReturn {
        current = value
        step = it
        COROUTINE_SUSPENDED
    }

    fun next(): T? {
        current = null
        (step ?: start.createCoroutineUnintercepted(this, Continuation(EmptyCoroutineContext) {})).resume(Unit)
        return current
    }
}

fun box(): String {
    val letters = Generator { for (letter in 'a'..'e' step 2) emit(letter) }
    val text = generateSequence(letters::next).joinToString("")
    return if (text == "ace") "OK" else text
}
