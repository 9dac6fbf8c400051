// Arguments, operators, destructuring and context parameters.

// FORM: identity
// RUNS: in-place
// USES: pass
#pass<#T>(#E)

// FORM: vararg
// RUNS: in-place
// NEEDS: completes
#last<#T>(#E)

fun <V> #last(vararg items: V): V = items[items.size - 1]

// FORM: spread
// RUNS: in-place
// NEEDS: reifiable
// WEIGHT: 2
#last<#T>(*emptyArray<#T>(), *arrayOf<#T>(#E))

fun <V> #last(vararg items: V): V = items[items.size - 1]

// FORM: spread-mixed
// RUNS: in-place
// USES: cast, pass
#cast<#T>(#middle(1L, *arrayOf<Any?>('c', #pass<#T>(#E)), null))

fun #middle(vararg items: Any?): Any? = items[2]

// FORM: vararg-lambdas
// RUNS: closure
#last<#T>({ throw AssertionError("tce: wrong branch") }, { #E })

fun <V> #last(vararg blocks: () -> V, index: Int = blocks.size - 1): V = blocks[index]()

// FORM: named-arguments
// RUNS: in-place
// USES: pass
#pick<#T>(#c = #pass(3L), #b = #E, #a = #pass('a'))

fun <V> #pick(#a: Char, #b: V, #c: Long): V = #b

// FORM: default-from-parameter
// RUNS: in-place
#pick<#T>(#E)

fun <V> #pick(item: V, first: () -> V = { item }, second: V = first()): V = second

// FORM: many-defaults
// RUNS: in-place
#pick<#T>(#item = #E)

fun <V> #pick(
    p0: Int = 0, p1: Int = 0, p2: Int = 0, p3: Int = 0, p4: Int = 0, p5: Int = 0, p6: Int = 0, p7: Int = 0,
    p8: Int = 0, p9: Int = 0, p10: Int = 0, p11: Int = 0, p12: Int = 0, p13: Int = 0, p14: Int = 0, p15: Int = 0,
    p16: Int = 0, p17: Int = 0, p18: Int = 0, p19: Int = 0, p20: Int = 0, p21: Int = 0, p22: Int = 0, p23: Int = 0,
    p24: Int = 0, p25: Int = 0, p26: Int = 0, p27: Int = 0, p28: Int = 0, p29: Int = 0, p30: Long = 0, #item: V,
    copy: V = #item
): V = copy

// FORM: infix
// RUNS: in-place
// USES: cell
#Cell<#T>(#E) #at 0L

inline infix fun <V> #Cell<V>.#at(index: Long): V = #item

// FORM: indexed-assignment
// RUNS: in-place
// USES: cast
#Table<#T>().let { #t -> #t[1, 2L] = #E; #t[1] }

class #Table<V> {
    private var kept: Any? = null
    operator fun set(row: Int, vararg columns: Long, item: V) { kept = item }
    operator fun get(row: Int, column: Long = 0): V = #cast(kept)
}

// FORM: compound-assignment
// RUNS: in-place
// USES: cell
when { else -> { val #c = #Cell(#Sum<#T>(null)); #c.#item += #Cell<#T>(#E); #c.#item.#last!!.#item } }

class #Sum<V>(val #last: #Cell<V>?) {
    operator fun plus(next: #Cell<V>): #Sum<V> = #Sum(next)
}

// FORM: increment
// RUNS: in-place
// USES: cell
(#Cell(#Counter<#T>(#E)).#item++).#kept

class #Counter<V>(val #kept: V) {
    operator fun inc(): #Counter<V> = #Counter(#kept)
}

// FORM: indexed-increment
// RUNS: in-place
(++arrayOf(#Counter<#T>(#E))[0]).#kept

class #Counter<V>(val #kept: V)
inline operator fun <V> #Counter<V>.inc(): #Counter<V> = #Counter(#kept)

// FORM: destructuring
// RUNS: in-place
when { else -> { val (_, #x: #T) = Pair<Long, #T>(0L, #E); #x } }

// FORM: destructuring-lambda
// RUNS: in-place
// USES: cell
#Split<#T>(#E).let { (#x, _) -> #x }

class #Split<V>(item: V) : #Cell<V>(item)
inline operator fun <V> #Split<V>.component1(): V = #item
operator fun #Split<*>.component2(): Nothing = throw AssertionError("tce: wrong branch")

// FORM: extension-function-value
// RUNS: in-place
// USES: pass
#pass<#T>(#E).(#pass<#T.() -> #T> { this })()

// FORM: multi-dollar-string
// RUNS: in-place
// TYPE: String
// SINCE: 2.2
$$"$$${#E}".substring(1)

// FORM: context-argument
// RUNS: in-place
// SINCE: 2.4
// USES: cell
context(#Cell<#T>(#E)) { #fetch<#T>() }

context(cell: #Cell<V>)
fun <V> #fetch(): V = cell.#item

// FORM: context-property
// RUNS: in-place
// SINCE: 2.4
// USES: cast, capsule
context(#Capsule<#T>(#E), 1L) { #cast<#T>(#current) }

context(capsule: #Capsule<*>, _: Long)
inline val #current: Any? get() = capsule.#content

// FORM: context-lambda
// RUNS: closure
// BRINGS: this
// SINCE: 2.4
#within<#T> { #E }

object #First
object #Second
fun <V> #within(block: context(#First) #Second.() -> V): V = block(#First, #Second)

// FORM: context-inline-lambda
// RUNS: inlined
// BRINGS: this
// SINCE: 2.4
#within<#T> { #E }

@JvmInline
value class #Depth(val count: Long)
inline fun <V> #within(block: context(#Depth) () -> V): V = with(#Depth(1)) { block() }

// FORM: context-local-function
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
// SINCE: 2.4
when { else -> {
    context(#k: #Key) fun #local(#x: #T = #E): #T = #x
    with(#Key) { #local() }
} }

object #Key

// FORM: context-anonymous-function
// RUNS: closure
// BRINGS: this
// SINCE: 2.4
(context(#k: #Key) fun(): #T = #E)(#Key)

object #Key

// FORM: context-default-value
// RUNS: in-place
// SINCE: 2.4
// USES: cell
with(#Cell<#T>(#E)) { 1L.#fetch<#T>() }

context(cell: #Cell<V>)
tailrec fun <V> Long.#fetch(block: () -> V = { cell.#item }): V = if (this == 0L) block() else (this - 1).#fetch<V>()

// FORM: context-suspend
// RUNS: closure
// BRINGS: this, suspend
// SINCE: 2.4
// USES: later
#within<#T> { #E }

object #Key
fun <V> #within(block: suspend context(#Key) () -> V): V = #drive { with(#later(#Key)) { block() } }

// FORM: reified-catch
// RUNS: inlined
// SINCE: 2.4
#after<#Signal, #T>(#Signal()) { #E }

class #Signal : Exception()
inline fun <reified W : Throwable, V> #after(thrown: W, block: () -> V): V = try { throw thrown } catch (caught: W) { block() }
