// Inline functions.

// FORM: run
// RUNS: inlined
run<#T> { #E }

// FORM: let
// RUNS: in-place
// USES: pass
#pass<#T>(#E).let { #x -> #x }

// FORM: inline-twice
// RUNS: inlined
// USES: expand
#relay<#T> { #E }

inline fun <V> #relay(block: () -> V): V = #expand { #expand(block) }

// FORM: inline-wide-arguments
// RUNS: inlined
#wide<#T>(1L, 2.0) { _, _ -> #E }

inline fun <V> #wide(first: Long, second: Double, block: (Long, Double) -> V): V = block(first + 1, -second)

// FORM: inline-finally
// RUNS: inlined
#guarded<#T> { #E }

inline fun <V> #guarded(block: () -> V): V {
    var depth = 1L
    try {
        try { return block() } finally { depth-- }
    } finally {
        if (depth != 0L) throw AssertionError("tce: wrong branch")
    }
}

// FORM: inline-loop
// RUNS: inlined
#third<#T> { #E }

inline fun <V> #third(block: () -> V): V {
    for (turn in 1..5) {
        if (turn < 3) continue
        return block()
    }
    throw AssertionError("tce: wrong branch")
}

// FORM: inline-two-copies
// RUNS: inlined
// USES: yes
#either<#T>(#yes()) { #E }

inline fun <V> #either(flag: Boolean, block: () -> V): V = if (!flag) block() else try { block() } finally {}

// FORM: inline-in-catch
// RUNS: inlined
#recover<#T> { #E }

class #Signal : Throwable()
inline fun <V> #recover(block: () -> V): V = try { throw #Signal() } catch (signal: #Signal) { block() }

// FORM: inline-in-finally
// RUNS: inlined
#finish<#T> { #E }

inline fun <V> #finish(block: () -> V): V {
    try { throw AssertionError("tce: wrong branch") } finally { return block() }
}

// FORM: inline-on-stack
// RUNS: inlined
#stacked<#T> { #E }

class #Frame<V>(val wide: Long, val item: V, val tail: Char)
inline fun <V> #stacked(block: () -> V): V = #Frame(7L, block(), 'z').item

// FORM: crossinline-lambda
// RUNS: closure
// USES: call
#cross<#T> { #E }

inline fun <V> #cross(crossinline block: () -> V): V = #call { block() }

// FORM: crossinline-object
// RUNS: closure
// USES: source
#cross<#T> { #E }.#produce()

inline fun <V> #cross(crossinline block: () -> V): #Source<V> = object : #Source<V> {
    override fun #produce(): V = block()
}

// FORM: crossinline-initialiser
// RUNS: closure
#cross<#T> { #E }

inline fun <V> #cross(crossinline block: () -> V): V = object {
    val kept: V
    init { kept = block() }
}.kept

// FORM: crossinline-super-argument
// RUNS: closure
// USES: cell
#cross<#T> { #E }

inline fun <V> #cross(crossinline block: () -> V): V = object : #Cell<V>(block()) {}.#read()

// FORM: crossinline-nested-objects
// RUNS: closure
// USES: source
#cross<#T> { #E }

inline fun <V> #cross(crossinline block: () -> V): V = object : #Source<#Source<V>> {
    override fun #produce() = object : #Source<V> {
        override fun #produce(): V = { block() }()
    }
}.#produce().#produce()

// FORM: crossinline-fun-interface
// RUNS: closure
// USES: maker
#cross<#T> { #E }.#make()

inline fun <V> #cross(crossinline block: () -> V): #Maker<V> = #Maker { block() }

// FORM: noinline
// RUNS: closure
#mixed<#T>({ #E }) { #f -> #f() }

inline fun <V> #mixed(noinline first: () -> V, second: (() -> V) -> V): V = second(first)

// FORM: inline-default-lambda
// RUNS: in-place
#lazily<#T>(#E)

inline fun <V> #lazily(item: V, block: () -> V = { item }): V = block()

// FORM: inline-default-calls-lambda
// RUNS: closure
#chain<#T>({ #E })

inline fun <V> #chain(noinline first: () -> V, second: () -> V = { first() }): V = second()

// FORM: inline-default-reference
// RUNS: in-place
// USES: cell
#through<#T>(#Cell<#T>(#E))

inline fun <V> #through(cell: #Cell<V>, block: () -> V = cell::#read): V = block()

// FORM: inline-default-replaced
// RUNS: inlined
#choose<#T>(#second = { #E })

inline fun <V> #choose(first: () -> Int = { 1 }, #second: () -> V = { throw AssertionError("tce: wrong branch") }): V =
    if (first() == 1) #second() else throw AssertionError("tce: wrong branch")

// FORM: reified-cast
// RUNS: in-place
// NEEDS: reifiable
#checked<#T>(#E)

inline fun <reified V> #checked(item: V): V { val erased: Any? = item; return erased as V }

// FORM: reified-in-object
// RUNS: closure
// NEEDS: reifiable
// USES: source
#checked<#T> { #E }

inline fun <reified V> #checked(crossinline block: () -> V): V = object : #Source<V> {
    override fun #produce(): V { val erased: Any? = block(); return if (erased is V) erased else throw AssertionError("tce: wrong branch") }
}.#produce()

// FORM: reified-array
// RUNS: inlined
// NEEDS: reifiable
#single<#T> { #E }[0]

inline fun <reified V> #single(block: () -> V): Array<V> = Array(1) { block() }

// FORM: reified-default-lambda
// RUNS: in-place
// NEEDS: reifiable
#checked<#T>(#E)

inline fun <reified V> #checked(item: V, block: (Any?) -> V = { it as V }): V = block(item)

// FORM: inline-property
// RUNS: in-place
// USES: cell
#Cell<#T>(#E).#view

inline val <V> #Cell<V>.#view: V get() = #item

// FORM: inline-operator
// RUNS: inlined
// SINCE: 2.0
#Gate.invoke<#T> { #E }

object #Gate {
    inline operator fun <V> invoke(block: () -> V): V = this[block]
    inline operator fun <V> get(block: () -> V): V = block()
}

// FORM: inline-receiver
// RUNS: inlined
// BRINGS: this
#Scope().#enter<#T> { #E }

class #Scope
inline fun <V> #Scope.#enter(block: #Scope.() -> V): V = block()

// FORM: inline-anonymous-function
// RUNS: closure
// USES: expand
#expand<#T>(fun(): #T { return #E })

// FORM: inline-labelled-return
// RUNS: inlined
// USES: expand
#expand<#T> #out@{ #expand<Unit> { return@#out #E }; throw AssertionError("tce: wrong branch") }

// FORM: inline-return-through-finally
// RUNS: inlined
// USES: expand, yes
#expand<#T> #out@{ try { #expand<Nothing> { return@#out #E } } finally { #yes() } }

// FORM: inline-contract
// RUNS: inlined
// NEEDS: completes
when { else -> { val #x: #T; #once { #x = #E }; #x } }

import kotlin.contracts.*
@OptIn(ExperimentalContracts::class)
inline fun #once(block: () -> Unit) {
    contract { callsInPlace(block, InvocationKind.EXACTLY_ONCE) }
    block()
}

// FORM: contract-without-inline
// RUNS: closure
// NEEDS: completes
when { else -> { val #x: #T; #once { #x = #E }; #x } }

import kotlin.contracts.*
@OptIn(ExperimentalContracts::class)
fun #once(block: () -> Unit) {
    contract { callsInPlace(block, InvocationKind.EXACTLY_ONCE) }
    block()
}

// FORM: inline-private-member
// RUNS: closure
#Host().#serve<#T> { #E }

class #Host {
    private var calls = 0L
    private inline fun <V> count(crossinline block: () -> V): () -> V = { calls++; block() }
    fun <V> #serve(block: () -> V): V = count(block)()
}

// FORM: array-constructor
// RUNS: inlined
// NEEDS: reifiable
Array<#T>(1) { _ -> #E }[0]

// FORM: run-catching
// RUNS: inlined
runCatching<#T> { #E }.getOrThrow()
