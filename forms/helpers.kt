// Declarations that several forms share. docs/forms.md describes the format.

// HELPER: pass
fun <V> #pass(item: V): V = item

// HELPER: yes
fun #yes(): Boolean = true

// HELPER: call
fun <V> #call(block: () -> V): V = block()

// HELPER: expand
inline fun <V> #expand(block: () -> V): V = block()

// HELPER: cell
open class #Cell<V>(var #item: V) {
    fun #read(): V = #item
    fun #readOr(skip: Int = 0, vararg rest: Long): V = if (skip + rest.size == 0) #item else throw AssertionError("tce: wrong branch")
}

// HELPER: source
interface #Source<out V> {
    fun #produce(): V
}

// HELPER: maker
fun interface #Maker<out V> {
    fun #make(): V
}

// HELPER: capsule
@JvmInline
value class #Capsule<V>(val #content: V) {
    fun #open(): V = #content
}

// HELPER: cast
@Suppress("UNCHECKED_CAST")
fun <V> #cast(item: Any?): V = item as V

// `pause` suspends under `drive`, which resumes it from a loop. In any other coroutine it returns.
// HELPER: coroutines
import kotlin.coroutines.*
class #Pump<V> : AbstractCoroutineContextElement(#Key), Continuation<V> {
    object #Key : CoroutineContext.Key<#Pump<*>>
    var waiting: Continuation<Unit>? = null
    // Kotlin 1.4 allows no property of the type Result.
    var ending: (() -> V)? = null
    override val context: CoroutineContext get() = this
    override fun resumeWith(result: Result<V>) { ending = { result.getOrThrow() } }
}
fun <V> #drive(block: suspend () -> V): V {
    val pump = #Pump<V>()
    block.startCoroutine(pump)
    while (true) {
        val next = pump.waiting ?: return pump.ending!!()
        pump.waiting = null
        next.resume(Unit)
    }
}
suspend fun #pause() {
    val pump = coroutineContext[#Pump.#Key] ?: return
    suspendCoroutine<Unit> { pump.waiting = it }
}

// HELPER: later
// USES: coroutines
suspend fun <V> #later(item: V): V { #pause(); return item }
