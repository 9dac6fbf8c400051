// Branches, loops, exceptions, null safety and smart casts.

// FORM: if-else
// RUNS: in-place
// USES: yes
if (#yes()) #E else throw AssertionError("tce: wrong branch")

// FORM: if-constant
// RUNS: in-place
if (1 > 2) throw AssertionError("tce: wrong branch") else #E

// FORM: when-int
// RUNS: in-place
// USES: pass
when (#pass(2)) { 0, 1 -> throw AssertionError("tce: wrong branch"); 2, 3 -> #E; else -> throw AssertionError("tce: wrong branch") }

// FORM: when-string
// RUNS: in-place
// USES: pass
when (#pass<String?>("Aa")) { "BB", null -> throw AssertionError("tce: wrong branch"); "Aa" -> #E; else -> throw AssertionError("tce: wrong branch") }

// FORM: when-enum
// RUNS: in-place
// USES: pass
when (#pass(#Side.#Right)) { #Side.#Left -> throw AssertionError("tce: wrong branch"); #Side.#Right -> #E }

enum class #Side { #Left, #Right }

// FORM: when-type
// RUNS: in-place
// USES: pass
when (#pass<Any>("")) { is Number -> throw AssertionError("tce: wrong branch"); is CharSequence -> #E; else -> throw AssertionError("tce: wrong branch") }

// FORM: when-subject
// RUNS: in-place
when (val #x: #T = #E) { else -> #x }

// FORM: when-guard
// RUNS: in-place
// SINCE: 2.2
// USES: yes
when (val #x: #T = #E) { is Any if !#yes() -> throw AssertionError("tce: wrong branch"); else if #yes() -> #x; else -> throw AssertionError("tce: wrong branch") }

// FORM: inside-when-guard
// RUNS: in-place
// SINCE: 2.2
// USES: pass, cast
when { else -> { var #x: Any? = null; when (#pass(1)) { 1 if when { else -> { #x = #pass<#T>(#E); true } } -> #cast<#T>(#x); else -> throw AssertionError("tce: wrong branch") } } }

// FORM: try-finally
// RUNS: in-place
// USES: yes
try { #E } finally { #yes() }

// FORM: try-rethrow
// RUNS: in-place
try { #E } catch (#e: #Never) { throw AssertionError("tce: wrong branch") } catch (#e: Throwable) { throw #e }

class #Never : RuntimeException()

// FORM: in-catch
// RUNS: in-place
try { throw #Signal() } catch (#e: #Signal) { #E }

class #Signal : Exception()

// FORM: in-finally
// RUNS: in-place
// USES: yes
when { else -> { val #x: #T; try { #yes() } finally { #x = #E }; #x } }

// FORM: thrown-value
// RUNS: in-place
// USES: pass, cast
try { throw #Parcel(#pass<#T>(#E)) } catch (#e: #Parcel) { #cast<#T>(#e.#item) }

class #Parcel(val #item: Any?) : Throwable()

// FORM: try-on-stack
// RUNS: in-place
// USES: yes
#Frame<#T>(1L, try { #E } finally { #yes() }, 2.0).#item

class #Frame<V>(val first: Long, val #item: V, val last: Double)

// FORM: do-while
// RUNS: in-place
// BRINGS: loop
when { else -> { var #x: #T; do { #x = #E } while (false); #x } }

// FORM: do-while-continue
// RUNS: in-place
// BRINGS: loop
// WEIGHT: 2
// USES: yes
when { else -> { var #x: #T; do { #x = #E; if (#yes()) continue; throw AssertionError("tce: wrong branch") } while (!#yes()); #x } }

// FORM: do-while-condition
// RUNS: in-place
// BRINGS: loop
// WEIGHT: 2
// USES: cell, cast, pass
when { else -> { val #c = #Cell<Any?>(null); do { val #d = #c } while (#d.#store(#pass<#T>(#E))); #cast<#T>(#c.#item) } }

fun #Cell<Any?>.#store(next: Any?): Boolean { #item = next; return false }

// FORM: while-break
// RUNS: in-place
// NEEDS: completes
// BRINGS: loop
when { else -> { var #x: #T; while (true) { #x = #E; break }; #x } }

// FORM: break-through-finally
// RUNS: in-place
// BRINGS: loop
// USES: yes
when { else -> { var #x: #T; #out@ while (true) { for (#i in 0..1) try { #x = #E; break@#out } finally { #yes() } }; #x } }

// FORM: continue-in-argument
// RUNS: in-place
// NEEDS: completes
// BRINGS: loop
when { else -> { var #n = 0; var #x: #T; while (true) { #x = #second<#T>(1L, if (#n++ < 2) continue else #E); break }; #x } }

fun <V> #second(first: Long, item: V): V = item

// FORM: break-in-inline-lambda
// RUNS: inlined
// BRINGS: loop
// SINCE: 2.2
// USES: expand, cast, pass
when { else -> { var #x: Any? = null; do { #expand { #x = #pass<#T>(#E); continue }; } while (#expand { false }); #cast<#T>(#x) } }

// FORM: for-step
// RUNS: inlined
// BRINGS: loop
run<#T> #out@{ for (#i in 6L downTo 0L step 3) { if (#i > 3) continue; return@#out #E }; throw AssertionError("tce: wrong branch") }

// FORM: for-with-index
// RUNS: inlined
// NEEDS: reifiable
run<#T> #out@{ for ((#i, #x) in arrayOf<#T>(#E).withIndex()) if (#i == 0) return@#out #x; throw AssertionError("tce: wrong branch") }

// FORM: for-own-iterator
// RUNS: inlined
run<#T> #out@{ for (#x in #Once<#T>(#E)) return@#out #x; throw AssertionError("tce: wrong branch") }

class #Once<V>(private val item: V) {
    operator fun iterator(): #Once<V> = this
    operator fun hasNext(): Boolean = true
    operator fun next(): V = item
}

// FORM: elvis-right
// RUNS: in-place
// USES: pass
#pass<Nothing?>(null) ?: #E

// FORM: elvis-left
// RUNS: in-place
// NEEDS: non-null
// USES: pass
#pass<#T?>(#E) ?: throw AssertionError("tce: wrong branch")

// FORM: not-null-assertion
// RUNS: in-place
// NEEDS: non-null
// USES: pass
#pass<#T?>(#E)!!

// FORM: safe-call-chain
// RUNS: in-place
// NEEDS: non-null
// USES: cell, pass
#pass<#Cell<#Cell<#T>?>?>(#Cell(#Cell<#T>(#E)))?.#item?.#read() ?: throw AssertionError("tce: wrong branch")

// FORM: safe-call-argument
// RUNS: in-place
// NEEDS: nullable
// USES: pass
#pass<Long?>(1L)?.#second<#T>(#E)

fun <V> Long.#second(item: V): V = item

// FORM: safe-let
// RUNS: in-place
// NEEDS: nullable
// USES: pass
#pass<#T>(#E)?.let { #x -> #x }

// FORM: smart-cast
// RUNS: in-place
// NEEDS: reifiable, testable
// USES: pass
when { else -> { val #x: Any? = #pass<#T>(#E); if (#x is #T) #pass<#T>(#x) else throw AssertionError("tce: wrong branch") } }

// FORM: smart-cast-null
// RUNS: in-place
// NEEDS: non-null
// USES: pass
when { else -> { var #x: #T? = null; #x = #E; #pass<#T>(#x) } }

// FORM: smart-cast-contract
// RUNS: in-place
// USES: cell
when { else -> { val #x: #Cell<#T>? = #Cell<#T>(#E).takeIf { true }; #insist(#x != null); #x.#item } }

import kotlin.contracts.*
@OptIn(ExperimentalContracts::class)
fun #insist(condition: Boolean) {
    contract { returns() implies condition }
    if (!condition) throw AssertionError("tce: wrong branch")
}

// FORM: cast
// RUNS: in-place
// NEEDS: reifiable
// USES: pass
#pass<Any?>(#pass<#T>(#E)) as #T

// FORM: safe-cast
// RUNS: in-place
// NEEDS: reifiable, non-null
// USES: pass
#pass<Any?>(#pass<#T>(#E)) as? #T ?: throw AssertionError("tce: wrong branch")

// FORM: lateinit
// RUNS: in-place
// USES: cell, call
when { else -> { lateinit var #c: #Cell<#T>; #c = #Cell<#T>(#E); #call<#T> { #c.#item } } }

// FORM: jump-in-argument
// RUNS: in-place
// NEEDS: nothing
// WEIGHT: 2
#Never(1L, #E, "").#fail()

class #Never(first: Long, second: Double, third: String) {
    fun #fail(): Nothing = throw AssertionError("tce: wrong branch")
}

// FORM: jump-in-template
// RUNS: in-place
// NEEDS: nothing
// WEIGHT: 2
// USES: yes
throw AssertionError("tce: wrong branch a${#yes()}b${#E}c")

// FORM: jump-in-array
// RUNS: in-place
// NEEDS: nothing
// WEIGHT: 2
// USES: pass
when { else -> { longArrayOf(1L, *longArrayOf(2L), #E)[0] += #pass(1L); throw AssertionError("tce: wrong branch") } }

// FORM: jump-in-loop-range
// RUNS: in-place
// NEEDS: nothing
// WEIGHT: 2
// USES: yes
when { else -> { for (#i in 0 until (if (#yes()) #E else 1)) {}; throw AssertionError("tce: wrong branch") } }

// FORM: jump-as-receiver
// RUNS: in-place
// NEEDS: nothing
// WEIGHT: 2
(#E).#never()

fun Long.#never(): Nothing = throw AssertionError("tce: wrong branch")

// FORM: jump-in-compound-assignment
// RUNS: in-place
// NEEDS: nothing
// WEIGHT: 2
// USES: cell
when { else -> { #Cell(1.0).#item *= #pick(#E); throw AssertionError("tce: wrong branch") } }

inline fun #pick(item: Double): Double = item

// FORM: unit-as-value
// RUNS: in-place
// TYPE: Unit
// USES: pass
if (#pass<Any>(#pass<Unit>(#E)) != Unit) throw AssertionError("tce: wrong branch") else Unit

// FORM: repeat-once
// RUNS: inlined
// TYPE: Unit
repeat(1) { _ -> #E }

// FORM: for-once
// RUNS: in-place
// TYPE: Unit
// BRINGS: loop
when { else -> { for (#c in "x") { #E }; Unit } }
