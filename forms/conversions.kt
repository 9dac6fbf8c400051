// Values that change representation: boxed, unboxed, widened or seen through an impossible cast.

// FORM: inline-dead-smart-cast
// RUNS: in-place
#sieve<#T>(#E)

inline fun <V> #sieve(item: V, isOn: Boolean = false): V = when {
    isOn && item is Long -> if (item + 1 > 0) throw AssertionError("tce: wrong branch") else item
    isOn && item is Char -> if (item < 'a') throw AssertionError("tce: wrong branch") else item
    isOn && item is IntArray -> if (item[0] > 0) throw AssertionError("tce: wrong branch") else item
    else -> item
}

// FORM: inline-dead-value-class-cast
// RUNS: in-place
// USES: yes
// SINCE: 1.8
#sieve<#T>(#E)

@JvmInline value class #Metre(val size: Double)
inline fun <V> #sieve(item: V): V { if (!#yes() && (item as #Metre).size > 0) throw AssertionError("tce: wrong branch"); return (item as? #Metre)?.let { throw AssertionError("tce: wrong branch") } ?: item }

// FORM: inline-dead-function-cast
// RUNS: in-place
// USES: yes
#sieve<#T>(#E)

@Suppress("UNCHECKED_CAST")
inline fun <V> #sieve(item: V): V = if (#yes()) item else if (item is Function0<*>) item() as V else (item as (Int) -> V)(1)

// FORM: inline-when-on-generic
// RUNS: in-place
#sieve<#T>(#E)

enum class #Tag { ONE }
inline fun <V> #sieve(item: V, isOn: Boolean = false): V =
    if (!isOn) item else when (item) { 1, 2L, 'c', "text", #Tag.ONE -> throw AssertionError("tce: wrong branch"); else -> item }

// FORM: reified-dead-check
// RUNS: in-place
// NEEDS: reifiable
// USES: pass
#sieve<#T>(#E, #pass(1.5f))

inline fun <reified V> #sieve(item: V, other: Float): V = if (other < 0 && other is V) other else item

// FORM: branches-of-unlike-types
// RUNS: in-place
// USES: cast, pass
#cast<#T>(when (#pass(2)) { 0 -> 1L; 1 -> Unit; 2 -> #pass<#T>(#E); 3 -> 'c'; else -> null })

// FORM: try-of-unlike-types
// RUNS: in-place
// USES: cast, pass
#cast<#T>(try { #pass<#T>(#E) } catch (#e: #Never) { 1.5 } finally { #pass(Unit) })

class #Never : Exception()

// FORM: generic-field-smart-cast
// RUNS: in-place
// USES: pass
when { else -> {
    val #x: #T = #E
    val #y = #Held<Any>(#pass('a'))
    if (#y.#item is Char && #y.#item + 1 == 'b' && "${#y.#item}" == "a") #x else throw AssertionError("tce: wrong branch")
} }

class #Held<V>(val #item: V)

// FORM: generic-increment
// RUNS: in-place
// USES: cell
when { else -> {
    val #x: #T = #E
    val #y = #Cell<Char?>('a')
    val #z = #Cell(Byte.MAX_VALUE)
    #y.#item = #y.#item?.inc()
    if (#z.#item++ > #z.#item && #y.#item == 'b') #x else throw AssertionError("tce: wrong branch")
} }

// FORM: unit-through-generic
// RUNS: in-place
// USES: pass
when { else -> { val #x: #T = #E; if (#pass<#Job<*>>(#Quiet()).#work() == Unit && #pass<() -> Any>(#Quiet()::#work)() is Unit) #x else throw AssertionError("tce: wrong branch") } }

interface #Job<V> { fun #work(): V }
open class #Base { fun #work() { if (hashCode() != 0) return } }
class #Quiet : #Base(), #Job<Unit>

// FORM: suspend-unit-tail-call
// RUNS: in-place
// USES: coroutines, later
when { else -> { val #x: #T = #E; if (#drive<Any?> { #generic(::#quiet) } == Unit) #x else throw AssertionError("tce: wrong branch") } }

suspend fun #quiet() { #later("ignored") }
suspend fun <V> #generic(block: suspend () -> V): V = block()

// FORM: value-class-nullable-of-nullable
// RUNS: in-place
// USES: capsule, pass
// SINCE: 1.8
#unpack<#T>(#pass(#Capsule<#T>(#E)).takeIf { _ -> true })

fun <V> #unpack(capsule: #Capsule<V>?): V = (capsule ?: throw AssertionError("tce: wrong branch")).#content

// FORM: value-class-captured-variable
// RUNS: in-place
// USES: capsule, call
// SINCE: 1.8
when { else -> { var #x: #Capsule<#T>? = null; val #y = #Capsule<#T>(#E); #call { #x = #y }; #x!!.#content } }

// FORM: value-class-as-bound
// RUNS: in-place
// USES: capsule
// SINCE: 1.8
#Keeper<#T, #Capsule<#T>>(#Capsule<#T>(#E)).#fetch()

class #Keeper<V, C : #Capsule<V>>(private val capsule: C) { fun #fetch(other: C? = capsule): V = other!!.#open() }

// FORM: value-class-suspend-parameter
// RUNS: in-place
// USES: capsule, coroutines, later
// SINCE: 1.8
#send<#T>(#E) { #x -> #later(#x) }

fun <V> #send(item: V, step: suspend (#Capsule<V>) -> #Capsule<V>): V = #drive { step(#Capsule(item)) }.#content

// FORM: value-class-suspend-member
// RUNS: in-place
// USES: coroutines, later
// SINCE: 1.8
#drive(#Slim<#T>(#E)::#same).#held

interface #Same<S> { suspend fun #same(skip: Int = 0): S }
@JvmInline value class #Slim<V>(val #held: V) : #Same<#Slim<V>> { override suspend fun #same(skip: Int): #Slim<V> = #later(this) }

// FORM: value-class-inner-lambda
// RUNS: in-place
// USES: source
// SINCE: 1.8
#Slim<#T>(#E).#source().#produce()

@JvmInline value class #Slim<V>(private val held: V) {
    init { listOf({ held }()) }
    fun #source(): #Source<V> = object : #Source<V> { val self by lazy { this@#Slim }; override fun #produce(): V = self.held }
}

// FORM: value-class-in-data-class
// RUNS: in-place
// USES: capsule
// SINCE: 1.8
#Row<#T>(#Capsule<#T>(#E)).copy(#count = 2u).component1().#content

data class #Row<V>(val capsule: #Capsule<V>, val #count: UInt? = null)

// FORM: result-nested
// RUNS: in-place
// USES: call
// SINCE: 1.5
#flatten<#T>(Result.success(Result.success<#T>(#E)))

fun <V> #flatten(outer: Result<Result<V>>): V = #call { outer.getOrNull() }!!.getOrThrow()

// FORM: result-across-suspension
// RUNS: in-place
// USES: coroutines, later
// SINCE: 1.5
#send<#T>(#E)

interface #Wide<out W> { suspend fun #get(): W }
class #Narrow<V>(val item: V) : #Wide<Result<V>> { override suspend fun #get(): Result<V> = #later(Result.success(item)) }
fun <V> #send(item: V): V = #drive { val wide: #Wide<Result<V>> = #Narrow(#Narrow(item).#get().getOrThrow()); wide.#get().getOrThrow() }

// FORM: annotation-instance
// RUNS: in-place
// SINCE: 1.7
when { else -> { val #x: #T = #E; if (#made() == #Mark<Int>(#Mark.Part(1u)) && #made().part.size == 1u) #x else throw AssertionError("tce: wrong branch") } }

annotation class #Mark<W>(val part: Part, val kinds: LongArray = [1]) { annotation class Part(val size: UInt = 1u) }
inline fun #made(): #Mark<Int> = #Mark<Int>(#Mark.Part())

// FORM: function-of-wider-type
// RUNS: in-place
// USES: pass
#pass<(#T, Int) -> #T>(#pass<#T.(Number) -> #T>(#Pick.#first<#T>()))(#E, 1)

object #Pick { fun <V> #first(): (V, Any?) -> V = { item, _ -> item } }

// FORM: sam-of-nothing
// RUNS: closure
// USES: maker, yes
(if (#yes()) #Maker<#T> { #E } else #Maker<Nothing> { throw AssertionError("tce: wrong branch") }).#make()
