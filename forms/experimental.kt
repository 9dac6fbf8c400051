// Features that are off by default. One that a release has renamed goes by all of its names.

// FORM: name-based-destructuring
// RUNS: in-place
// SINCE: 2.3
// FEATURE: NameBasedDestructuring
// USES: cell
when { else -> { (val #x: #T = #item) = #Cell<#T>(#E); #x } }

// FORM: bracket-destructuring
// RUNS: in-place
// SINCE: 2.3
// FEATURE: NameBasedDestructuring
Pair<Long, #T>(0L, #E).let { [_, #x] -> #x }

// FORM: unnamed-local
// RUNS: in-place
// SINCE: 2.2
// FEATURE: UnnamedLocalVariables
when { else -> { val #x: #T; val _ = when { else -> { #x = #E; 1L } }; #x } }

// FORM: local-type-alias
// RUNS: in-place
// NEEDS: declarations
// SINCE: 2.3
// FEATURE: LocalTypeAliases
// USES: cell
when { else -> {
    typealias #Alias<#V> = #Cell<#V>
    #Alias<#T>(#E).#item
} }

// FORM: context-sensitive-resolution
// RUNS: in-place
// SINCE: 2.2
// FEATURE: ContextSensitiveResolutionUsingExpectedType
when (#side(#Right)) { #Left -> throw AssertionError("tce: wrong branch"); #Right -> #E }

enum class #Side { #Left, #Right }
fun #side(side: #Side): #Side = side

// FORM: collection-literal
// RUNS: in-place
// SINCE: 2.4
// FEATURE: CollectionLiterals
// USES: pass
#pass<List<#T>>([#pass<#T>(#E)])[0]

// FORM: collection-literal-operator
// RUNS: in-place
// NEEDS: completes
// SINCE: 2.4
// FEATURE: CollectionLiterals
when { else -> { val #b: #Bag<#T> = [#E]; #b.#item } }

class #Bag<V>(val #item: V) {
    companion object {
        operator fun <V> of(vararg items: V): #Bag<V> = #Bag(items[0])
    }
}

// FORM: explicit-context-argument
// RUNS: in-place
// SINCE: 2.4
// FEATURE: ExplicitContextArguments
#fetch<#T>(#count = 1L, #given = #E)

context(#given: V)
inline fun <V> #fetch(#count: Long, block: () -> V = { #given }): V = block()

// FORM: companion-block
// RUNS: inlined
// SINCE: 2.4
// FEATURE: CompanionBlocksAndExtensions, CompanionBlocks, CompanionExtensions
#Tools.#relay<#T> { #E }

class #Tools {
    companion {
        val limit: Long = 1
        inline fun <V> #relay(count: Long = limit, block: () -> V): V = block()
    }
}

// FORM: companion-extension-reference
// RUNS: in-place
// SINCE: 2.4
// FEATURE: CompanionBlocksAndExtensions, CompanionBlocks, CompanionExtensions
#feed<#T>(#E, #Tools::#relay)

class #Tools
companion fun <V> #Tools.#relay(item: V, count: Int = 0): V = item
fun <V> #feed(item: V, block: (V) -> V): V = block(item)

// FORM: full-value-class
// RUNS: in-place
// SINCE: 2.4
// FEATURE: FullValueClasses
// USES: call
#call<#T>(#Duo<#T>(1L, #E)::#second)

value class #Duo<V>(val first: Long, val #second: V)

// FORM: full-value-class-hierarchy
// RUNS: in-place
// SINCE: 2.4
// FEATURE: FullValueClasses
#Leaf<#T>(#E).#get()

abstract value class #Node<V> {
    abstract val item: V
    fun #get(skip: Int = 0): V = item
}
value class #Leaf<V>(override val item: V, val weight: Double = 0.0) : #Node<V>()

// FORM: value-class-equals
// RUNS: in-place
// SINCE: 1.9
// PLATFORMS: jvm
// FEATURE: CustomEqualsInValueClasses
// USES: pass, cast
#Twin(#pass<#T>(#E)).let { #s -> if (#s == #Twin(0L)) #cast<#T>(#s.#item) else throw AssertionError("tce: wrong branch") }

@JvmInline
value class #Twin(val #item: Any?) {
    operator fun equals(other: #Twin): Boolean = true
}

// FORM: unit-conversion
// RUNS: closure
// TYPE: Unit
// SINCE: 2.0
// FEATURE: UnitConversionsOnArbitraryExpressions
// USES: pass
#perform(#pass<() -> Long> { #pass<Unit>(#E); 1L })

fun #perform(block: () -> Unit) = block()

// FORM: extension-function-supertype
// RUNS: closure
// BRINGS: this
// SINCE: 2.0
// PLATFORMS: native, jvm, wasm
// FEATURE: FunctionalTypeWithExtensionAsSupertype
#enter<#T>(object : Long.() -> #T { override fun invoke(#n: Long): #T = #E })

fun <V> #enter(block: Long.() -> V): V = 1L.block()

// FORM: intrinsic-constant
// RUNS: constant
// TYPE: String
// SINCE: 2.4
// FEATURE: IntrinsicConstEvaluation
" ".trim() + #E + "".uppercase()

// FORM: unsigned-constant
// RUNS: constant
// TYPE: Int
// SINCE: 2.4
// FEATURE: IntrinsicConstEvaluation
(#E.toUInt() + UInt.MAX_VALUE + 1u).toInt()

// FORM: eager-lambda-analysis
// RUNS: closure
// SINCE: 2.4
// FEATURE: EagerLambdaAnalysis
// USES: cell
when { else -> { val #x = #select { #Cell<#T>(#E) }; #x } }

fun <V> #select(block: () -> #Cell<V>): V = block().#item
fun #select(block: () -> Long, spare: Int = 0): Nothing = throw AssertionError("tce: wrong branch")

// FORM: holds-in-contract
// RUNS: inlined
// SINCE: 2.3
// USES: pass
when { else -> { val #n: Any = #pass(""); #given<#T>(#n is String) { #n.length; #E } } }

import kotlin.contracts.*
@OptIn(ExperimentalContracts::class, ExperimentalExtendedContracts::class)
inline fun <V> #given(condition: Boolean, block: () -> V): V {
    contract { condition holdsIn block }
    return if (condition) block() else throw AssertionError("tce: wrong branch")
}

// FORM: inner-class-reference
// RUNS: in-place
// SINCE: 2.4
// FEATURE: ProperSupportOfInnerClassesInCallableReferenceLHS
(#Outer<#T>.#Inner<Long>::#get)(#Outer<#T>(#E).#Inner<Long>())

class #Outer<V>(private val item: V) {
    inner class #Inner<W> {
        fun #get(): V = item
    }
}

// FORM: data-class-private-copy
// RUNS: in-place
// SINCE: 2.1
// FEATURE: DataClassCopyRespectsConstructorVisibility
#Guarded.#of<#T>(#E).#item

data class #Guarded<V> private constructor(val #item: V, val count: Long) {
    companion object {
        fun <V> #of(item: V): #Guarded<V> = #Guarded(item, 0).let { { it.copy(count = 1) } }()
    }
}
