// Delegated properties and interfaces.

// HELPER: holder
class #Holder<V>(private var item: V) {
    operator fun getValue(owner: Any?, property: Any?): V = item
    operator fun setValue(owner: Any?, property: Any?, next: V) { item = next }
}

// FORM: local-lazy
// RUNS: closure
// WEIGHT: 2
when { else -> { val #x: #T by lazy<#T> { #E }; #x } }

// FORM: local-delegate
// RUNS: in-place
// WEIGHT: 2
// USES: holder
when { else -> { val #x: #T by #Holder<#T>(#E); #x } }

// FORM: local-delegate-captured
// RUNS: in-place
// WEIGHT: 2
// USES: holder, call
when { else -> { var #x: #T by #Holder<#T>(#E); #call<#T> { #x = #x; #x } } }

// FORM: local-delegate-in-object
// RUNS: in-place
// USES: holder
when { else -> { val #x: #T by #Holder<#T>(#E); object { val #y: #T = #x }.#y } }

// FORM: local-delegate-inline
// RUNS: in-place
// USES: cell
when { else -> { val #x: #T by #Named<#T>(#E); #x } }

import kotlin.reflect.KProperty
class #Named<V>(item: V) : #Cell<V>(item)
inline operator fun <V> #Named<V>.getValue(owner: Any?, property: KProperty<*>): V =
    if (property.name.isEmpty()) throw AssertionError("tce: wrong branch") else #item

// FORM: local-delegate-provided
// RUNS: closure
// USES: holder
when { else -> { val #x: #T by #Provider<#T> { #E }; #x } }

class #Provider<V>(private val block: () -> V) {
    operator fun provideDelegate(owner: Any?, property: Any?): #Holder<V> = #Holder(block())
}

// FORM: local-delegate-to-reference
// RUNS: in-place
// USES: cell
when { else -> { val #x: #T by #Cell<#T>(#E)::#item; #x } }

// FORM: local-delegate-value-class
// RUNS: in-place
// SINCE: 1.8
when { else -> { val #x: #T by #Slim<#T>(#E); #x } }

@JvmInline
value class #Slim<V>(private val item: V) {
    operator fun getValue(owner: Any?, property: Any?): V = item
}

// FORM: local-delegate-object
// RUNS: closure
// BRINGS: this
when { else -> { val #x: #T by object { operator fun getValue(#o: Any?, #p: Any?): #T = #E }; #x } }

// FORM: local-delegate-fun-interface
// RUNS: closure
when { else -> { val #x: #T by kotlin.properties.ReadOnlyProperty<Any?, #T> { _, _ -> #E }; #x } }

// FORM: delegate-in-inline-function
// RUNS: closure
#deferred<#T> { #E }

inline fun <V> #deferred(crossinline block: () -> V): V {
    val kept by lazy { block() }
    return { kept }()
}

// FORM: member-lazy
// RUNS: closure
// BRINGS: this
object { val #x: #T by lazy<#T> { #E } }.#x

// FORM: member-delegate-to-member
// RUNS: closure
// BRINGS: this
object { private var #x: #T = #E; var #y: #T by this::#x }.#y

// FORM: member-delegate-to-reference
// RUNS: closure
// BRINGS: this
// USES: cell
object { val #x: #T by #Cell<#T>(#E)::#item }.#x

// FORM: extension-delegate
// RUNS: in-place
// USES: cell, cast
#cast<#T>(#Reader().#take(#Cell<#T>(#E)))

class #Reader {
    operator fun getValue(owner: #Cell<*>, property: Any?): Any? = owner.#item
    private val #Cell<*>.anything: Any? by this
    fun #take(cell: #Cell<*>): Any? = cell.anything
}

// FORM: interface-delegation
// RUNS: closure
// BRINGS: this
// USES: source
object : #Source<#T> by (#Fixed<#T>(#E)) {}.#produce()

class #Fixed<V>(private val item: V) : #Source<V> {
    override fun #produce(): V = item
}

// FORM: interface-delegation-local
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
// USES: maker
when { else -> { class #Local : #Maker<#T> by (#Maker<#T> { #E }); #Local().#make() } }
