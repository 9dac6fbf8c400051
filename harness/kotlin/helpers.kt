// What the compiler's tests expect of `import helpers.*`.
package helpers

import kotlin.coroutines.*

open class EmptyContinuation(override val context: CoroutineContext = EmptyCoroutineContext) : Continuation<Any?> {
    override fun resumeWith(result: Result<Any?>) {
        result.getOrThrow()
    }

    companion object : EmptyContinuation()
}

class ResultContinuation : Continuation<Any?> {
    var result: Any? = null

    override val context: CoroutineContext get() = EmptyCoroutineContext

    override fun resumeWith(result: Result<Any?>) {
        this.result = result.getOrThrow()
    }
}

abstract class ContinuationAdapter<in T> : Continuation<T> {
    override val context: CoroutineContext = EmptyCoroutineContext

    abstract fun resume(value: T)

    abstract fun resumeWithException(exception: Throwable)

    override fun resumeWith(result: Result<T>) {
        val failure = result.exceptionOrNull()
        if (failure == null) resume(result.getOrThrow()) else resumeWithException(failure)
    }
}

fun <T> handleResultContinuation(onValue: (T) -> Unit): Continuation<T> =
    Continuation(EmptyCoroutineContext) { onValue(it.getOrThrow()) }

fun handleExceptionContinuation(onFailure: (Throwable) -> Unit): Continuation<Any?> =
    Continuation(EmptyCoroutineContext) { it.exceptionOrNull()?.let(onFailure) }

/** Runs a suspending `main` or test, which has no event loop to resume it. */
fun runAtOnce(block: suspend () -> Unit) {
    var failure: Throwable? = IllegalStateException("tce: it needs an event loop")
    block.startCoroutine(Continuation(EmptyCoroutineContext) { failure = it.exceptionOrNull() })
    failure?.let { throw it }
}

/** Counts how often a coroutine suspends, resuming it each time. */
class StateMachineCheckerClass {
    private var suspensions = 0
    private var waiting: Continuation<Unit>? = null
    var finished = false

    suspend fun suspendHere(): Unit = suspendCoroutine {
        suspensions++
        waiting = it
    }

    fun reset() {
        suspensions = 0
        waiting = null
        finished = false
    }

    fun check(numberOfSuspensions: Int, checkFinished: Boolean = true) {
        for (expected in 1..numberOfSuspensions) {
            if (suspensions != expected) error("suspended $suspensions times, not $expected")
            waiting?.resume(Unit)
        }
        if (suspensions != numberOfSuspensions) error("suspended $suspensions times, not $numberOfSuspensions")
        if (checkFinished && !finished) error("the coroutine has not finished")
    }
}

val StateMachineChecker = StateMachineCheckerClass()

object CheckStateMachineContinuation : ContinuationAdapter<Unit>() {
    override fun resume(value: Unit) {
        StateMachineChecker.finished = true
    }

    override fun resumeWithException(exception: Throwable) = throw exception
}
