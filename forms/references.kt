// Callable references: bound, unbound and adapted.

// FORM: bound-method
// RUNS: in-place
// WEIGHT: 2
// USES: cell
(#Cell<#T>(#E)::#read)()

// FORM: bound-property
// RUNS: in-place
// USES: cell
#Cell<#T>(#E)::#item.get()

// FORM: bound-extension
// RUNS: in-place
// WEIGHT: 2
// USES: pass, call
#call<#T>(#pass<#T>(#E)::#self)

fun <V> V.#self(): V = this

// FORM: bound-extension-inlined
// RUNS: in-place
// WEIGHT: 2
// USES: pass, expand
#expand<#T>(#pass<#T>(#E)::#self)

fun <V> V.#self(): V = this

// FORM: bound-directly
// RUNS: in-place
// NEEDS: own-type
// WEIGHT: 2
// USES: expand
#expand<#T>((#E)::#self)

inline fun <V> V.#self(): V = this

// FORM: bound-extension-property
// RUNS: in-place
// NEEDS: own-type
// USES: call
#call<#T>((#E)::#itself)

val <V> V.#itself: V get() = this

// FORM: bound-property-inlined
// RUNS: in-place
// USES: cell, expand
#expand<#T>(#Cell<#T>(#E)::#item)

// FORM: bound-adapted
// RUNS: in-place
// WEIGHT: 2
// USES: cell, call
#call<#T>(#Cell<#T>(#E)::#readOr)

// FORM: bound-adapted-inlined
// RUNS: in-place
// WEIGHT: 2
// USES: cell, expand
#expand<#T>(#Cell<#T>(#E)::#readOr)

// FORM: bound-adapted-extension
// RUNS: in-place
// NEEDS: own-type
// WEIGHT: 2
#feed<#T>((#E)::#among)

fun <V> V.#among(vararg counts: Int, last: String = ""): V = if (counts.size == 2) this else throw AssertionError("tce: wrong branch")
fun <V> #feed(block: (Int, Int) -> V): V = block(1, 2)

// FORM: bound-fun-interface
// RUNS: in-place
// WEIGHT: 2
// USES: cell, maker
#Maker<#T>(#Cell<#T>(#E)::#readOr).#make()

// FORM: bound-value-class
// RUNS: in-place
// SINCE: 1.8
// WEIGHT: 2
// USES: capsule, call
#call<#T>(#Capsule<#T>(#E)::#open)

// FORM: bound-value-class-property
// RUNS: in-place
// SINCE: 1.8
// USES: capsule, expand
#expand<#T>(#Capsule<#T>(#E)::#content)

// FORM: bound-invoke
// RUNS: closure
// USES: pass, expand
#expand<#T>(#pass<() -> #T> { #E }::invoke)

// FORM: bound-object-literal
// RUNS: closure
// BRINGS: this
// USES: call
#call<#T>(object { fun #get(#n: Long = 0): #T = #E }::#get)

// FORM: bound-inner-constructor
// RUNS: in-place
#build<#T, #Outer<#T>.#Inner>(#Outer<#T>(#E)::#Inner) { #i -> #i.#get() }

class #Outer<V>(private val item: V) {
    inner class #Inner(private val skip: Int = 0) {
        fun #get(): V = if (skip == 0) item else throw AssertionError("tce: wrong branch")
    }
}
inline fun <V, W> #build(create: () -> W, take: (W) -> V): V = take(create())

// FORM: bound-suspend-conversion
// RUNS: in-place
// SINCE: 1.6
// WEIGHT: 2
// USES: cell, coroutines
#drive<#T>(#Cell<#T>(#E)::#readOr)

// FORM: unbound-method
// RUNS: in-place
// USES: cell
(#Cell<#T>::#read)(#Cell<#T>(#E))

// FORM: unbound-property-setter
// RUNS: in-place
// USES: cell, cast
#Cell<Any?>(null).let { #c -> #Cell<Any?>::#item.set(#c, #keep<#T>(#E)); #cast<#T>(#c.#item) }

fun <V> #keep(item: V): Any? = item

// FORM: constructor-reference
// RUNS: in-place
// USES: cell
#feed<#T, #Cell<#T>>(#E, ::#Cell).#item

inline fun <V, W> #feed(item: V, block: (V) -> W): W = block(item)

// FORM: adapted-vararg
// RUNS: in-place
// SINCE: 2.0
// NEEDS: reifiable
// WEIGHT: 2
#feed<#T>(#E, ::#head)

fun <V> #head(vararg items: V): V = items[0]
fun <V> #feed(item: V, block: (V) -> V): V = block(item)

// FORM: adapted-default-inline
// RUNS: in-place
#feed<#T>(#E, ::#padded)

inline fun <V> #padded(item: V, width: Long = 1L, pick: (V) -> V = { it }): V = if (width > 0) pick(item) else item
inline fun <V> #feed(item: V, block: (V) -> V): V = block(item)

// FORM: adapted-to-unit
// RUNS: in-place
// USES: cast
#Slot<#T>().#fill(#E)

class #Slot<V> {
    private var kept: Any? = null
    private fun store(item: V, count: Int = 1): Long { kept = item; return count.toLong() }
    private inline fun send(item: V, sink: (V) -> Unit) = sink(item)
    fun #fill(item: V): V { send(item, this::store); return #cast(kept) }
}

// FORM: reference-as-extension
// RUNS: in-place
// USES: pass
#on<#T>(#E, ::#pass)

fun <V> #on(item: V, block: V.() -> V): V = item.block()

// FORM: local-reference
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
// USES: call
when { else -> {
    fun #local(): #T = #E
    #call<#T>(::#local)
} }

// FORM: local-reference-adapted
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
// USES: expand
when { else -> {
    fun #local(#n: Int = 0, vararg #rest: String): #T = #E
    #expand<#T>(::#local)
} }

// FORM: local-extension-reference
// RUNS: in-place
// NEEDS: declarations
// USES: pass, call
when { else -> {
    fun #T.#local(#n: Long = 0): #T = this
    #call<#T>(#pass<#T>(#E)::#local)
} }

// FORM: local-constructor-reference
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
// USES: call
when { else -> { class #Local(val #x: #T = #E); #call<#Local>(::#Local).#x } }

// FORM: fun-interface-constructor-reference
// RUNS: closure
// SINCE: 1.7
// USES: maker, pass
#pass<(() -> #T) -> #Maker<#T>>(::#Maker).invoke { #E }.#make()
