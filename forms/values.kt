// Value classes, and other classes that carry a value.

// FORM: value-class
// RUNS: in-place
// SINCE: 1.8
// WEIGHT: 2
// USES: capsule
#Capsule<#T>(#E).#content

// FORM: value-class-nested
// RUNS: in-place
// SINCE: 1.8
// USES: capsule
#Shell<#T>(#Capsule<#T>(#E)).#peel()

@JvmInline
value class #Shell<V>(private val capsule: #Capsule<V>?) {
    fun #peel(): V = capsule!!.#content
}

// FORM: value-class-of-itself
// RUNS: in-place
// SINCE: 1.8
// USES: capsule
#Capsule<#Capsule<#T>>(#Capsule<#T>(#E)).#open().#content

// FORM: value-class-boxed
// RUNS: in-place
// SINCE: 1.8
// USES: capsule, pass
#pass<#Capsule<#T>?>(#Capsule<#T>(#E))!!.#open()

// FORM: value-class-from-lambda
// RUNS: closure
// SINCE: 1.8
// USES: capsule, call
#call<#Capsule<#T>> { #Capsule<#T>(#E) }.#content

// FORM: value-class-non-null
// RUNS: in-place
// NEEDS: non-null
// SINCE: 1.8
// WEIGHT: 2
#unwrap<#T>(#Solid<#T>(#E))

@JvmInline
value class #Solid<V : Any>(val item: V)
fun <V : Any> #unwrap(solid: #Solid<V>?): V = solid?.item ?: throw AssertionError("tce: wrong branch")

// FORM: value-class-comparable
// RUNS: in-place
// TYPE: Int, Long, Char, String, Boolean, Double, Byte, Short, UInt, ULong
// SINCE: 1.8
#Ranked<#T>(#E).#item

@JvmInline
value class #Ranked<V : Comparable<V>>(val #item: V)

// FORM: value-class-array
// RUNS: in-place
// NEEDS: reifiable
// SINCE: 1.8
#Row<#T>(arrayOf<#T>(#E))[0]

@JvmInline
value class #Row<V>(private val items: Array<V>) {
    operator fun get(index: Int): V = items[index]
}

// FORM: value-class-interface
// RUNS: in-place
// SINCE: 1.8
// USES: source
#Thin<#T>(#E).#twice()

interface #Repeater<V> : #Source<V> {
    fun #twice(skip: Int = 0): V = #produce()
}
@JvmInline
value class #Thin<V>(private val item: V) : #Repeater<V> {
    override fun #produce(): V = item
}

// FORM: value-class-delegation
// RUNS: closure
// SINCE: 1.8
// USES: maker
#Proxy<#T>(#Maker<#T> { #E }).#make()

@JvmInline
value class #Proxy<V>(val maker: #Maker<V>) : #Maker<V> by maker

// FORM: value-class-function
// RUNS: closure
// SINCE: 1.8
#Thunk<#T> { #E }.#force()

@JvmInline
value class #Thunk<V>(val block: () -> V) {
    inline fun #force(after: (V) -> V = { it }): V = after(block())
}

// FORM: value-class-secondary-constructor
// RUNS: in-place
// SINCE: 1.9
// USES: cell
#Built<#T>(#E, 0L).#cell.#item

@JvmInline
value class #Built<V>(val #cell: #Cell<V>) {
    init { #cell.#read() }
    constructor(item: V, first: Long, second: Long = first) : this(#Cell(item)) { if (second != 0L) throw AssertionError("tce: wrong branch") }
}

// FORM: value-class-override
// RUNS: closure
// BRINGS: this
// SINCE: 1.8
// WEIGHT: 2
// USES: capsule, source, pass
#pass<#Source<#Capsule<#T>>>(object : #Source<#Capsule<#T>> { override fun #produce() = #Capsule<#T>(#E) }).#produce().#content

// FORM: value-class-fun-interface
// RUNS: in-place
// SINCE: 1.8
// USES: capsule
#Opener<#T> { #c -> #c.#content }.#apply(#Capsule<#T>(#E))

fun interface #Opener<V> {
    fun #apply(capsule: #Capsule<V>): V
}

// FORM: value-class-default-argument
// RUNS: in-place
// SINCE: 1.8
// USES: capsule
#unwrap<#T>(#E)

inline fun <V> #unwrap(item: V, capsule: #Capsule<V> = #Capsule(item)): V = capsule.#content

// FORM: value-class-any
// RUNS: in-place
// SINCE: 1.5
// USES: pass, cast
#cast<#T>((#pass<Any>(#Loose(#pass<#T>(#E))) as #Loose).#item)

@JvmInline
value class #Loose(val #item: Any?)

// FORM: value-class-constructor-reference
// RUNS: in-place
// SINCE: 1.8
// USES: capsule, pass
#pass<(#T) -> #Capsule<#T>>(::#Capsule)(#E).#content

// FORM: result
// RUNS: in-place
// SINCE: 1.5
// USES: pass
#pass<Result<#T>>(Result.success<#T>(#E)).getOrThrow()

// FORM: result-in-fun-interface
// RUNS: closure
// SINCE: 1.5
// USES: maker
#Maker<Result<#T>> { Result.success<#T>(#E) }.#make().getOrThrow()

// FORM: data-class-copy
// RUNS: in-place
#Record<#T>(#E).copy(#tag = 'b').component1()

data class #Record<V>(val item: V, val #tag: Char = 'a')

// FORM: sealed-when
// RUNS: in-place
// USES: pass
#pass<#Option<#T>>(#Some<#T>(#E)).let { #o -> when (#o) { is #Some -> #o.#item; #None -> throw AssertionError("tce: wrong branch") } }

sealed class #Option<out V>
class #Some<V>(val #item: V) : #Option<V>()
object #None : #Option<Nothing>()

// FORM: enum-entry-method
// RUNS: closure
#Mode.#Direct.#perform<#T> { #E }

enum class #Mode {
    #Direct { override fun <V> #perform(count: Int, block: () -> V): V = block() };
    abstract fun <V> #perform(count: Int = ordinal, block: () -> V): V
}

// FORM: companion-invoke
// RUNS: in-place
#Factory<#T>(#E)

interface #Factory {
    companion object {
        operator fun <V> invoke(item: V): V = item
    }
}

// FORM: type-alias-constructor
// RUNS: in-place
// USES: cell
#Alias<#T>(#E).#item

typealias #Alias<V> = #Cell<V>

// FORM: nested-type-alias
// RUNS: in-place
// SINCE: 2.3
// USES: cell
#Space.#Alias<#T>(#E).#item

class #Space {
    typealias #Alias<V> = #Cell<V>
}

// FORM: explicit-backing-field
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
// SINCE: 2.4
// USES: cell
object {
    val #x: Any
        field = #Cell<#T>(#E)
    fun #get(): #T = #x.#item
}.#get()

// FORM: definitely-non-null
// RUNS: in-place
// NEEDS: non-null
// SINCE: 1.7
#sure<#T?>(#E)

fun <V> #sure(item: V): V & Any = item!!

// FORM: array-element
// RUNS: in-place
// NEEDS: reifiable
arrayOf<#T>(#E)[0]

// FORM: list-element
// RUNS: in-place
listOf<#T>(#E)[0]
