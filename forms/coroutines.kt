// Suspend calls that really suspend.

// FORM: suspend-before
// RUNS: closure
// BRINGS: suspend
// USES: coroutines
#drive<#T> { #pause(); #E }

// FORM: suspend-after
// RUNS: closure
// BRINGS: suspend
// USES: coroutines
#drive<#T> { val #x: #T = #E; #pause(); #x }

// FORM: suspend-on-stack
// RUNS: closure
// BRINGS: suspend
// USES: later
#drive<#T> { #Trio<#T>(#later(1L), #E, #later(2.0)).#item }

class #Trio<V>(val first: Long, val #item: V, val last: Double)

// FORM: suspend-in-finally
// RUNS: closure
// BRINGS: suspend
// USES: coroutines
#drive<#T> { try { #E } finally { #pause() } }

// FORM: suspend-in-loop
// RUNS: closure
// BRINGS: suspend
// USES: later
#drive<#T> #out@{ for (#i in 0..2) { if (#later(#i) == 1) return@#out #E }; throw AssertionError("tce: wrong branch") }

// FORM: suspend-local-function
// RUNS: closure
// NEEDS: declarations
// BRINGS: suspend
// USES: coroutines
when { else -> { suspend fun #local(#n: Int = 0): #T { #pause(); return #E }; #drive<#T>(::#local) } }

// FORM: suspend-tailrec
// RUNS: closure
// NEEDS: declarations
// BRINGS: suspend
// USES: later
#drive<#T> { tailrec suspend fun #local(#n: Int): #T { return if (#n == 0) #E else #local(#later(#n - 1)) }; #local(2) }

// FORM: suspend-method
// RUNS: closure
// BRINGS: this, suspend
// USES: later
#drive<#T>(object : #Task<#T> { override suspend fun #work(): #T = #later<#T>(#E) }::#work)

interface #Task<V> {
    suspend fun #work(): V
}

// FORM: suspend-fun-interface
// RUNS: closure
// BRINGS: suspend
// SINCE: 1.5
// USES: coroutines
#drive<#T> { #Job<#T> { _ -> #pause(); #E }.#work(1L) }

fun interface #Job<V> {
    suspend fun #work(count: Long): V
}

// FORM: suspend-crossinline
// RUNS: closure
// BRINGS: suspend
// USES: later
#launch<#T> { #E }

inline fun <V> #launch(crossinline block: suspend () -> V): V = #drive { #pause(); #later(block()) }

// FORM: suspend-crossinline-object
// RUNS: closure
// BRINGS: suspend
// USES: later
#launch<#T> { #E }

interface #Task<V> {
    suspend fun work(): V
}
inline fun <V> #launch(crossinline block: suspend () -> V): V {
    val task = object : #Task<V> {
        override suspend fun work(): V = #later(block())
    }
    return #drive { task.work() }
}

// FORM: suspend-function-supertype
// RUNS: closure
// BRINGS: this, suspend
// SINCE: 1.6
// USES: coroutines, pass
#pass<suspend () -> #T>(object : suspend () -> #T { override suspend fun invoke(): #T { #pause(); return #E } }).let { #f -> #drive<#T> { #f() } }

// FORM: suspend-conversion
// RUNS: closure
// SINCE: 1.6
// USES: coroutines, pass
#drive<#T>(#pass<() -> #T> { #E })

// FORM: suspend-value-class
// RUNS: closure
// BRINGS: suspend
// SINCE: 1.8
// USES: later, capsule
#drive<#T> { #seal<#T>(#E).#content }

suspend fun <V> #seal(item: V): #Capsule<V> = #later(#Capsule(item))

// FORM: suspend-result
// RUNS: closure
// BRINGS: suspend
// SINCE: 1.5
// USES: later
#drive<Result<#T>> { #later(runCatching<#T> { #pause(); #E }) }.getOrThrow()

// FORM: sequence-yield
// RUNS: closure
#first<#T> { #E }

inline fun <V> #first(crossinline block: () -> V): V = sequence<V> { yield(block()) }.iterator().next()

// FORM: pause-in-argument
// RUNS: in-place
// NEEDS: suspend
// WEIGHT: 4
// USES: later
#later<#T>(#E)

// FORM: pause-before
// RUNS: in-place
// NEEDS: suspend
// WEIGHT: 4
// USES: later
if (#later(true)) #E else throw AssertionError("tce: wrong branch")

// FORM: pause-in-finally
// RUNS: in-place
// NEEDS: suspend
// WEIGHT: 4
// USES: coroutines
try { #E } finally { #pause() }

// FORM: pause-inline
// RUNS: inlined
// NEEDS: suspend
// WEIGHT: 4
// USES: coroutines
#between<#T> { #E }

suspend inline fun <V> #between(block: () -> V): V { #pause(); val kept = block(); #pause(); return kept }

// FORM: pause-default-lambda
// RUNS: in-place
// NEEDS: suspend
// WEIGHT: 3
// USES: later
#await<#T>(#E)

suspend inline fun <V> #await(item: V, noinline block: suspend () -> V = { #later(item) }): V = block()

// FORM: pause-bound-reference
// RUNS: in-place
// NEEDS: suspend
// WEIGHT: 3
// USES: later, cell
#await<#T>(#Cell<#T>(#E)::#fetch)

suspend fun <V> #Cell<V>.#fetch(count: Int = 0): V = #later(#item)
suspend inline fun <V> #await(block: suspend () -> V): V = block()

// FORM: pause-in-operators
// RUNS: in-place
// NEEDS: suspend
// WEIGHT: 3
// USES: later
(-#Slow<#T>(#E))()

class #Slow<V>(private val item: V) {
    suspend operator fun unaryMinus(): #Slow<V> = #later(this)
    suspend operator fun invoke(): V = #later(item)
}
