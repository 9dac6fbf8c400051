// Constructors and initialisers, and what the inliner must copy or make accessible.

// FORM: delegating-constructor
// RUNS: in-place
#Built<#T>(#E, 1, 2).#kept

open class #Base<V> protected constructor(val #kept: V, val wide: Long = 1L)
class #Built<V> private constructor(read: () -> V) : #Base<V>(read()) {
    constructor(item: V, vararg rest: Int, read: () -> V = { item }) : this({ if (rest.size == 2) read() else throw AssertionError("tce: wrong branch") })
}

// FORM: inner-class-inherited
// RUNS: in-place
#Outer<#T>(#E).#Second().#kept

open class #Base<V>(val item: V) { open inner class #First(val #kept: V = item) }
class #Outer<V>(item: V) : #Base<V>(item) { inner class #Second : #First { constructor(skip: Int = 0) : super() } }

// FORM: inner-class-alias
// RUNS: in-place
// SINCE: 2.2
#Outer<#T>(#E).#Alias().#kept

class #Outer<V>(val item: V) { inner class #Inside(val #kept: V = item) }
typealias #Alias<V> = #Outer<V>.#Inside

// FORM: object-extends-inner
// RUNS: in-place
#Outer<#T>(#E).#make().#fetch()

class #Outer<V>(private val item: V) {
    abstract inner class #Inside(val read: () -> V) { abstract fun #fetch(): V }
    fun #make(): #Inside = object : #Inside({ item }) { override fun #fetch(): V = read() }
}

// FORM: local-class-in-initialiser
// RUNS: closure
// BRINGS: this
// NEEDS: declarations
object {
    val #kept: #T
    init { class #Local { fun #fetch(): #T { return #E } }; #kept = #Local().#fetch() }
}.#kept

// FORM: local-class-makes-itself
// RUNS: closure
// BRINGS: this
// NEEDS: declarations
when { else -> {
    class #Local(val #depth: Int) { fun #fetch(): #T = if (#depth > 0) (::#Local)(#depth - 1).#fetch() else #E }
    #Local(1).#fetch()
} }

// FORM: object-in-constructor-default
// RUNS: closure
// BRINGS: this
// NEEDS: declarations
// USES: source
when { else -> {
    class #Local(val #from: #Source<#T> = object : #Source<#T> { override fun #produce(): #T { return #E } })
    #Local().#from.#produce()
} }

// FORM: inline-in-delegating-constructor
// RUNS: closure
// NEEDS: declarations
// USES: cell, expand
when { else -> {
    class #Local : #Cell<#T> { constructor(#n: Int) : super(#expand<#T> { try { #E } finally { #n.toLong() } }) }
    #Local(1).#item
} }

// FORM: own-exception
// RUNS: in-place
// USES: cast, pass
try { throw #Thrown(#pass<#T>(#E), null) } catch (#e: #Thrown) { if (#e.message == "own") #cast<#T>(#e.load) else throw AssertionError("tce: wrong branch") }

open class #Base : RuntimeException { constructor(cause: Throwable?) : super("base", cause) }
class #Thrown(val load: Any?, cause: Throwable?) : #Base(cause) { override val message: String get() = "own" }

// FORM: enum-constructor-lambda
// RUNS: in-place
// USES: cast, pass
#cast<#T>(#Way.#ONLY.#echo(#pass<#T>(#E)))

enum class #Way(val step: (Any?) -> Any? = { it }) {
    #ONLY({ item -> object { val same = item }.same }) {
        inner class Inside(val item: Any?) { fun fetch() = step(item) }
        override fun #echo(item: Any?): Any? = Inside(item).fetch()
    };
    abstract fun #echo(item: Any?): Any?
}

// FORM: inline-private-setter
// RUNS: in-place
// NEEDS: declarations
// USES: cast
#cast<#T>(#Keeper().#keep<#T>(#E))

class #Keeper {
    private var held: Any? = null
    private fun <W> W.same(skip: Int = 0): W = this
    internal inline fun <V> #keep(item: V): Any? { held = item.same(); return { held }() }
}

// FORM: inline-protected-member
// RUNS: closure
// USES: source
#Derived().#echo<#T> { #E }

open class #Base { protected fun <W> #hidden(item: W, vararg rest: Int): W = item }
class #Derived : #Base() {
    private inline fun <V> wrapped(crossinline block: () -> V) = object : #Source<V> { override fun #produce(): V = #hidden(block()) }
    fun <V> #echo(block: () -> V): V = wrapped(block).#produce()
}

// FORM: inline-inner-member
// RUNS: inlined
// NEEDS: declarations
#Outer(1L).#Inside().#run<#T> { #E }

class #Outer<W>(private val mark: W) {
    inner class #Inside { internal inline fun <V> #run(block: () -> V): V = if (this@#Outer.mark == mark) block() else throw AssertionError("tce: wrong branch") }
}

// FORM: inline-override
// RUNS: closure
#Fast().#run<#T> { #E }

interface #Runner { fun <V> #run(block: () -> V): V }
@Suppress("OVERRIDE_BY_INLINE")
class #Fast : #Runner { override inline fun <V> #run(block: () -> V): V = block() }

// FORM: inline-fake-override
// RUNS: inlined
#Derived<#T>().#run { #E }

open class #Base<V, W>(val mark: W) { inline fun #run(other: W = mark, block: () -> V): V = if (other == mark) block() else throw AssertionError("tce: wrong branch") }
class #Derived<V> : #Base<V, Int>(1)

// FORM: inline-function-reference
// RUNS: in-place
// NEEDS: reifiable
#apply<#T>(#E, ::#checked)

inline fun <reified V> #checked(item: Any?, skip: Int = 0, step: (Any?) -> Any? = { it }): V = step(item) as V
inline fun <V> #apply(item: V, step: (Any?) -> V): V = step(item)

// FORM: inline-property-reference
// RUNS: in-place
// USES: cell
#through<#T>(#Cell<#T>(#E)::#alias)

inline var <V> #Cell<V>.#alias: V
    get() = #item
    set(value) { #item = value }
fun <V> #through(property: kotlin.reflect.KMutableProperty0<V>): V { property.set(property.get()); return property() }

// FORM: reified-type-of
// RUNS: in-place
// NEEDS: reifiable
// SINCE: 1.6
#described<#T>(#E)

inline fun <reified V> #described(item: V): V =
    if ({ kotlin.reflect.typeOf<List<V?>>() }().arguments[0].type!!.isMarkedNullable) item else throw AssertionError("tce: wrong branch")

// FORM: reified-nested
// RUNS: in-place
// NEEDS: reifiable
#outer<#T>(#E)

inline fun <reified W> #inner(item: Any?): W? = (item as? W)
inline fun <reified V> #outer(item: V): V = #inner<Array<V>>(arrayOf(item))!![0]
