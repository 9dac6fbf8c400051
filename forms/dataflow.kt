// Variables and casts that an optimiser can only get right by following every path.

// FORM: type-changes-in-loop
// RUNS: in-place
// USES: cell
when { else -> {
    val #x = #Cell<#T>(#E)
    var #y: Any = "text"
    var #turns = 0
    while (#y is String && #turns++ < 3) #y = #x
    if (#turns == 1 && #y !is String) #x.#item else throw AssertionError("tce: wrong branch")
} }

// FORM: type-changes-in-try
// RUNS: in-place
// USES: cell, yes
when { else -> {
    val #x = #Cell<#T>(#E)
    var #y: Any = 1
    try { #y = #x; if (#yes()) throw IllegalStateException(); #y = 2 } catch (#e: IllegalStateException) { if (#y is Int) throw AssertionError("tce: wrong branch") }
    (#y as #Cell<*>).let { #x.#item }
} }

// FORM: type-changes-in-finally
// RUNS: in-place
// USES: cell, yes
when { else -> {
    val #x = #Cell<#T>(#E)
    var #y: Any? = null
    do { try { #y = "text"; if (#yes()) continue; #y = 1 } finally { if (#y is String) #y = #x } } while (#y is Int)
    if (#y is #Cell<*>) #x.#item else throw AssertionError("tce: wrong branch")
} }

// FORM: stale-type-check
// RUNS: in-place
// USES: cell, pass
when { else -> {
    val #x = #Cell<#T>(#E)
    var #y: Any = #pass<Any>("text")
    val #was = #y is String
    #y = #pass<Any>(#x)
    if (#was && #y as? String == null) #x.#item else throw AssertionError("tce: wrong branch")
} }

// FORM: stale-null-check
// RUNS: in-place
// USES: cell, pass
when { else -> {
    var #x: #Cell<#T>? = #pass(#Cell<#T>(#E))
    val #y = #x
    val #was = #x != null
    #x = #pass(null)
    if (#was) (#x ?: #y)!!.#item else throw AssertionError("tce: wrong branch")
} }

// FORM: swapped-in-loop
// RUNS: in-place
// USES: cell
when { else -> {
    var #x: #Cell<#T>? = #Cell<#T>(#E)
    var #y: #Cell<#T>? = null
    for (#i in 1..3) #x = #y.also { _ -> #y = #x }
    if (#x == null) #y!!.#item else throw AssertionError("tce: wrong branch")
} }

// FORM: assigned-after-read
// RUNS: in-place
// USES: cell
when { else -> {
    var #x: #Cell<#T>? = #Cell<#T>(#E)
    #former(#x, when { else -> { #x = null; #x } })!!.#item
} }

inline fun <V> #former(first: V, second: V): V = if (second == null) first else second

// FORM: assigned-in-inline-lambda
// RUNS: in-place
// USES: cell
when { else -> { var #x: #Cell<#T>? = #Cell<#T>(#E); #before(#x) { #x = null }!!.#item } }

inline fun <V> #before(item: V, change: () -> Unit): V { change(); return item }

// FORM: receiver-assigned-after-reference
// RUNS: in-place
// USES: cell
when { else -> { var #x: #Cell<#T>? = #Cell<#T>(#E); #afterwards<#T>(#x!!::#read) { #x = null } } }

inline fun <V> #afterwards(read: () -> V, change: () -> Unit): V { change(); return read() }

// FORM: subject-assigned-in-branch
// RUNS: in-place
// USES: pass
when { else -> {
    val #x: #T = #E
    var #n = #pass(1)
    when (#n) { ++#n -> throw AssertionError("tce: wrong branch"); 1 -> #x; else -> throw AssertionError("tce: wrong branch") }
} }

// FORM: bound-assigned-in-loop
// RUNS: in-place
// USES: pass
when { else -> {
    val #x: #T = #E
    var #n = #pass(3)
    var #sum = 0
    for (#i in (0 until #n).reversed()) { #n = 0; #sum += #i }
    if (#sum == 3) #x else throw AssertionError("tce: wrong branch")
} }

// FORM: captured-each-turn
// RUNS: in-place
when { else -> {
    val #x: #T = #E
    val #readers = ArrayList<() -> Int>()
    var #n = 0
    do { var #y = #n; #readers.add { #y++ } } while (#readers[#n++]() == #y - 1 && #n < 2)
    if (#readers[0]() == 1 && #readers[1]() == 2) #x else throw AssertionError("tce: wrong branch")
} }

// FORM: escapes-through-field
// RUNS: in-place
// USES: cell
#link<#T>(#E).#item.#item

fun <V> #link(item: V): #Cell<#Cell<V>> {
    val inner = #Cell(#Cell(item))
    var outer = #Cell(inner)
    for (turn in 0..1) outer = #Cell(#Cell(outer.#item.#item))
    return outer.#item
}

// FORM: escapes-through-exception
// RUNS: in-place
// USES: cell, cast
#carry<#T>(#E)

class #Carrier(val load: Array<Any?>) : Exception()
fun <V> #carry(item: V): V = try {
    val load = arrayOfNulls<Any?>(2)
    load[1] = #Cell(item)
    throw #Carrier(load)
} catch (carrier: #Carrier) { #cast<#Cell<V>>(carrier.load[1]).#item }

// FORM: live-across-suspension
// RUNS: in-place
// NEEDS: suspend
// USES: coroutines, yes
when { else -> {
    var #x: #T = #E
    var #y: Any? = null
    var #n = 0L
    while (#n++ < 2) try { if (#y == null) { #y = 'c'; #pause(); throw IllegalStateException() } } catch (#e: IllegalStateException) { #y = #x; #pause() }
    if (#n == 3L) #x else throw AssertionError("tce: wrong branch")
} }

// FORM: nested-rethrow
// RUNS: in-place
// USES: yes
when { else -> {
    val #x: #T = #E
    var #log = 0
    try {
        try { if (#yes()) throw IllegalStateException() } finally { try { throw ArithmeticException() } catch (#e: ArithmeticException) { #log += 1 } }
    } catch (#e: IllegalStateException) { #log += 2 }
    if (#log == 3) #x else throw AssertionError("tce: wrong branch")
} }

// FORM: finally-overrides-return
// RUNS: in-place
// USES: expand, yes
when { else -> {
    val #x: #T = #E
    val #n = #expand<Long> #outer@{ try { #expand<Unit> { return@#outer 1L }; 3L } finally { if (#yes()) return@#outer 2L } }
    if (#n == 2L) #x else throw AssertionError("tce: wrong branch")
} }
