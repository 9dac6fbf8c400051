// Control flow that a coroutine's state machine must take apart and put together.

// FORM: pause-in-catch
// RUNS: in-place
// NEEDS: suspend
// USES: later
try { throw #Own() } catch (#e: #Own) { #later(#e); #E }

class #Own : Exception()

// FORM: suspend-in-nested-finally
// RUNS: closure
// BRINGS: suspend
// USES: coroutines, yes
#drive<#T> #out@{
    for (#i in 0..1) try { try { if (#i == 0) continue; return@#out #E } finally { if (#yes()) #pause() } } finally { #pause() }
    throw AssertionError("tce: wrong branch")
}

// FORM: suspend-in-loop-condition
// RUNS: closure
// BRINGS: suspend
// USES: later, coroutines
#drive<#T> { var #n = 0; do { val #y = #n++; if (#y == 0) continue } while (#later(#y) < 1); #E }

// FORM: suspend-in-when
// RUNS: closure
// BRINGS: suspend
// USES: later, coroutines
#drive<#T> { when (val #n = #later(2L)) { #later(1L) -> throw AssertionError("tce: wrong branch"); in #later(2L)..#n -> #E; else -> throw AssertionError("tce: wrong branch") } }

// FORM: suspend-in-vararg
// RUNS: closure
// BRINGS: suspend
// USES: later, coroutines
#drive<#T> { #middle<#T>(#later(1), *#later(intArrayOf(2)), item = #E, last = "${#later('c')}${#later(1L)}") }

fun <V> #middle(vararg first: Int, item: V, last: String): V = if (first.size == 2 && last == "c1") item else throw AssertionError("tce: wrong branch")

// FORM: suspend-inline-default-lambda
// RUNS: closure
// BRINGS: suspend
// USES: later, coroutines
#drive<#T> { #fetch<#T>({ #E }) }

suspend inline fun <V> #fetch(block: () -> V, step: (V) -> V = { it }): V = #later(step(block()))

// FORM: suspend-in-assignment
// RUNS: closure
// SINCE: 2.0
// BRINGS: suspend
// USES: later, coroutines, cell
#drive<#T> {
    val #counts = longArrayOf(1)
    var #n = 1
    #later(#counts)[#later(0)] += #n + #later(#n++) + #n
    if (#counts[0] == 5L) #later(#Cell<#T>(#E)).#item else throw AssertionError("tce: wrong branch")
}

// FORM: suspend-catches-own-failure
// RUNS: closure
// BRINGS: suspend
// USES: coroutines
#drive<#T> { try { try { #fail() } catch (#e: ArithmeticException) { throw AssertionError("tce: wrong branch") } finally { #pause() } } catch (#e: #Own) { #E } }

class #Own : Exception()
suspend fun #fail(): Nothing { #pause(); throw #Own() }

// FORM: suspend-delegated-interface
// RUNS: closure
// SINCE: 1.5
// BRINGS: suspend
// USES: coroutines, later
#drive<#T> { #Proxy<#T>(#Task<#T> { #E }).#twice() }

fun interface #Task<V> { suspend fun #work(): V; suspend fun #twice(skip: Long = 0): V = #later(#work()) }
class #Proxy<V>(task: #Task<V>) : #Task<V> by task

// FORM: suspend-lambda-many-parameters
// RUNS: closure
// BRINGS: suspend
// USES: coroutines
#send<#T> { (#n, _), _, #y -> #pause(); if (#n + #y != 3.0) throw AssertionError("tce: wrong branch"); #E }

fun <V> #send(block: suspend (Pair<Int, Long>, Char, Double) -> V): V = #drive { block(1 to 2L, 'c', 2.0) }

// FORM: suspend-local-class
// RUNS: closure
// NEEDS: declarations
// BRINGS: this, suspend
// USES: coroutines, later
#drive<#T> {
    val #n = #later(1)
    open class #Local { open suspend fun #work(skip: Int = #n): #T { return #E } }
    object : #Local() { override suspend fun #work(skip: Int): #T = super.#work(skip) }.#work()
}

// FORM: suspend-local-delegate
// RUNS: closure
// BRINGS: suspend
// USES: coroutines, later
#drive<#T> { var #n by #Counter(); #n += #later(#n); val #x: #T = #E; if (#n == 2) #x else throw AssertionError("tce: wrong branch") }

class #Counter(var count: Int = 1) {
    inline operator fun getValue(owner: Any?, property: Any?): Int = count
    inline operator fun setValue(owner: Any?, property: kotlin.reflect.KProperty<*>, value: Int) { count = value }
}
