// Overrides that need bridges, fake overrides, `super` calls and dispatch through interfaces.

// FORM: bridge-covariant
// RUNS: in-place
#Narrow<#T>(#E).let { #x -> #through(#x); #x.#get() }

abstract class #Wide { abstract fun #get(): Any? }
class #Narrow<V>(private val item: V) : #Wide() { override fun #get(): V = item }
fun #through(wide: #Wide): Any? = wide.#get()

// FORM: bridge-parameter
// RUNS: in-place
// NEEDS: declarations
#send<#T>(object : #Echo<#T> { override fun #echo(item: #T): #T = item }, #E)

interface #Echo<V> { fun #echo(item: V): V }
fun <V> #send(echo: #Echo<V>, item: V): V = echo.#echo(item)

// FORM: bridge-inherited
// RUNS: in-place
// NEEDS: declarations
when { else -> {
    val #x: #T = #E
    open class #Base { fun #echo(item: #T): #T = item }
    class #Joined : #Base(), #Echo<#T>
    val #y: #Echo<#T> = #Joined()
    #y.#echo(#x)
} }

interface #Echo<V> { fun #echo(item: V): V }

// FORM: bridge-property
// RUNS: closure
// BRINGS: this
// NEEDS: declarations
#shuffle<#T>(object : #Slot<#T> { override var #held: #T = #E })

interface #Slot<V> { var #held: V }
fun <V> #shuffle(slot: #Slot<V>): V { slot.#held = slot.#held; return slot.#held }

// FORM: bridge-default-argument
// RUNS: closure
// BRINGS: this
// NEEDS: declarations
object : #Chooser<#T> {
    override fun #first(): #T { return #E }
    override fun #choose(item: #T, count: Long): #T = item
}.#choose()

interface #Chooser<V> {
    fun #first(): V
    fun #choose(item: V = #first(), count: Long = 1L): V
}

// FORM: bridge-vararg
// RUNS: in-place
// NEEDS: declarations
#send<#T>(object : #Picker<#T> { override fun #pick(item: #T, vararg rest: Int): #T = item }, #E)

interface #Picker<V> { fun #pick(item: V, vararg rest: Int = intArrayOf(1)): V }
fun <V> #send(picker: #Picker<V>, item: V): V = picker.#pick(picker.#pick(item), 1, 2)

// FORM: bridge-extension
// RUNS: in-place
// NEEDS: declarations
#send<#T>(object : #Scope<#T> { override val #T.#same: #T get() = this }, #E)

interface #Scope<V> { val V.#same: V }
fun <V> #send(scope: #Scope<V>, item: V): V = with(scope) { item.#same }

// FORM: bridge-suspend
// RUNS: in-place
// NEEDS: declarations
// USES: coroutines, later
#send<#T>(object : #Echo<#T> { override suspend fun #echo(item: #T): #T = #later<#T>(item) }, #E)

interface #Echo<V> { suspend fun #echo(item: V): V }
fun <V> #send(echo: #Echo<V>, item: V): V = #drive { echo.#echo(item) }

// FORM: bridge-value-class
// RUNS: in-place
// NEEDS: declarations
// USES: capsule
// SINCE: 1.8
#send(object : #Echo<#Capsule<#T>> { override fun #echo(item: #Capsule<#T>) = item }, #Capsule<#T>(#E)).#content

interface #Echo<V> { fun #echo(item: V): V }
fun <V> #send(echo: #Echo<V>, item: V): V = echo.#echo(item)

// FORM: bridge-suspend-value-class
// RUNS: in-place
// USES: capsule, later, coroutines
// SINCE: 1.8
#send<#T>(#E)

interface #Wide<out W> { suspend fun #get(): W }
open class #Narrow<V>(val item: V) : #Wide<#Capsule<V>?> { override suspend fun #get(): #Capsule<V> = #Capsule(#later(item)) }
fun <V> #send(item: V): V = #drive { val wide: #Wide<#Capsule<V>?> = #Narrow(#Narrow(item).#get().#content); wide.#get()!!.#content }

// FORM: bridge-result
// RUNS: in-place
// NEEDS: declarations
// SINCE: 1.5
#send(object : #Echo<Result<#T>> { override fun #echo(item: Result<#T>) = item }, Result.success<#T>(#E)).getOrThrow()

interface #Echo<V> { fun #echo(item: V): V }
fun <V> #send(echo: #Echo<V>, item: V): V = echo.#echo(item)

// FORM: own-list
// RUNS: closure
// NEEDS: declarations
when { else -> {
    fun #make(): #T { return #E }
    #only<#T>(object : AbstractList<#T>() {
        private val #x: #T = #make()
        override val size: Int get() = 1
        override fun get(index: Int): #T = #x
        override fun contains(element: #T): Boolean = true
    })
} }

fun <V> #only(items: List<V>): V = if (items.contains(items[0])) items.iterator().next() else throw AssertionError("tce: wrong branch")

// FORM: own-map-entry
// RUNS: closure
// NEEDS: declarations
when { else -> { fun #make(): #T { return #E }; #valueOf<#T>(object : Map.Entry<Int, #T> { override val key: Int = 1; override val value: #T = #make() }) } }

fun <V> #valueOf(entry: Map.Entry<Int, V>): V { val (key, value) = entry; return if (key == 1) value else throw AssertionError("tce: wrong branch") }

// FORM: own-iterator
// RUNS: closure
// NEEDS: declarations
when { else -> { fun #make(): #T { return #E }; #head<#T>(object : Iterator<#T> { override fun hasNext() = true; override fun next(): #T { return #make() } }) } }

fun <V> #head(items: Iterator<V>): V { for (item in items) return item; throw AssertionError("tce: wrong branch") }

// FORM: function-supertype
// RUNS: closure
// PLATFORMS: native, jvm, wasm
// BRINGS: this
// NEEDS: declarations
#apply<#T>(object : (Int) -> #T { override fun invoke(p1: Int): #T { return #E } })

fun <V> #apply(block: (Int) -> V): V = block(1)

// FORM: super-in-lambda
// RUNS: in-place
// USES: call
#Derived<#T>().#echo(#E)

open class #Base<V> { protected open fun #hidden(item: V, skip: Int = 0): V = item }
class #Derived<V> : #Base<V>() {
    override fun #hidden(item: V, skip: Int): V = #call { super.#hidden(item, skip) }
    fun #echo(item: V): V = #call { #hidden(item) }
}

// FORM: super-diamond
// RUNS: in-place
// NEEDS: declarations
object : #Left<#T>, #Right<#T> {
    override fun #echo(item: #T): #T = super<#Left>.#echo(super<#Right>.#echo(item))
}.#echo(#E)

interface #Top<V> { fun #echo(item: V): V = item }
interface #Left<V> : #Top<V>
interface #Right<V> : #Top<V> { override fun #echo(item: V): V = super.#echo(item) }

// FORM: super-from-inner
// RUNS: in-place
#Outer<#T>(#E).#Inside().#fetch()

open class #Base<V>(open var #held: V)
class #Outer<V>(item: V) : #Base<V>(item) {
    override var #held: V
        get() = throw AssertionError("tce: wrong branch")
        set(value) = throw AssertionError("tce: wrong branch")
    inner class #Inside { fun #fetch(): V { super@#Outer.#held = super@#Outer.#held; return super@#Outer.#held } }
}

// FORM: super-suspend
// RUNS: in-place
// NEEDS: declarations
// USES: coroutines, later
#send<#T>(object : #Echo<#T> { override suspend fun #echo(item: #T, skip: Int): #T = #later<#T>(super.#echo(item, skip)) }, #E)

interface #Echo<V> { suspend fun #echo(item: V, skip: Int = 0): V = #later(item) }
fun <V> #send(echo: #Echo<V>, item: V): V = #drive { echo.#echo(item) }

// FORM: lambda-for-narrowed-interface
// RUNS: in-place
#send<#T>(#Narrow<#T> { #x -> #x }, #E)

interface #Wide<A, B> { fun #echo(item: A): B }
fun interface #Narrow<V> : #Wide<V, V> { override fun #echo(item: V): V }
fun <V> #send(wide: #Wide<V, V>, item: V): V = wide.#echo(item)

// FORM: intersection-bound
// RUNS: in-place
// USES: source
#open(#Both<#T>(#E))

interface #Marked { val #mark: Int get() = 1 }
class #Both<V>(val item: V) : #Marked, #Source<V> { override fun #produce(): V = item }
inline fun <V, reified S> #open(both: S): V where S : #Marked, S : #Source<V> =
    if (arrayOf(both)[0].#mark == 1) (both::#produce)() else throw AssertionError("tce: wrong branch")

// FORM: intersection-branches
// RUNS: in-place
// USES: source, yes
when { else -> { val #x: #T = #E; val #y = if (#yes()) #First<#T>(#x) else #Second<#T>(#x); (#y::#produce)() } }

interface #Marked
class #First<V>(val item: V) : #Marked, #Source<V> { override fun #produce(): V = item }
class #Second<V>(val item: V) : #Marked, #Source<V> { override fun #produce(): V = item }
