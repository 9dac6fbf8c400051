// Features that came with Kotlin 2.5, or that work only from there on.

// FORM: contextual-reference
// RUNS: in-place
// SINCE: 2.5
// FEATURE: CallableReferencesToContextual
// USES: cell
#fetch<#T>(#Cell<#T>(#E))

context(cell: #Cell<V>) fun <V> #content(skip: Int = 0): V = cell.#item
fun <V> #fetch(cell: #Cell<V>): V = context<#Cell<V>, () -> V>(cell) { val later: () -> V = ::#content; later }()

// FORM: contextual-reference-inlined
// RUNS: in-place
// SINCE: 2.5
// FEATURE: CallableReferencesToContextual
#relay<#T>(#E, context<#Mark, (#T) -> #T>(#Mark(1L)) { #Desk()::#stamp })

@JvmInline value class #Mark(val number: Long)
class #Desk { context(mark: #Mark) fun <V> #stamp(item: V): V = item }
inline fun <V> #relay(item: V, block: (V) -> V): V = block(item)

// FORM: contextual-property-reference
// RUNS: in-place
// SINCE: 2.5
// FEATURE: CallableReferencesToContextual
// USES: cell
#Cell<#T>(#E).let { #cell -> context(#Pass()) { #cell::#shown }.get() }

class #Pass
context(pass: #Pass) val <V> #Cell<V>.#shown: V get() = #item

// FORM: lateinit-val
// RUNS: in-place
// SINCE: 2.5
// FEATURE: LateinitVals
// USES: cell
#Slot<#T>().#fill(#Cell<#T>(#E))

class #Slot<V> {
    lateinit val cell: #Cell<V>
    fun #fill(given: #Cell<V>): V { cell = given; return cell.#item }
}

// FORM: inline-value-class
// RUNS: in-place
// SINCE: 2.5
#Sleeve<#T>(#E).#open()

inline value class #Sleeve<V>(private val item: V) { fun #open(skip: Int = 0): V = item }

// FORM: value-class-property-cast
// RUNS: in-place
// SINCE: 2.5
// FEATURE: AllowSmartCastsOnValueClassUnderlyingProperties
// USES: cell
when { else -> { val #x = #Held<#Cell<#T>?>(#Cell<#T>(#E)); if (#x.#held != null) #x.#held.#item else throw AssertionError("tce: wrong branch") } }

@JvmInline value class #Held<V>(val #held: V)
