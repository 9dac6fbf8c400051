// Lambdas, and local functions, classes and objects.

// FORM: lambda
// RUNS: closure
// USES: call
#call<#T> { #E }

// FORM: anonymous-function
// RUNS: closure
(fun(): #T = #E)()

// FORM: curried-lambda
// RUNS: closure
// USES: pass
#pass<(Long) -> (Char) -> #T> { _ -> { _ -> #E } }(1L)('c')

// FORM: big-arity-lambda
// RUNS: closure
#many<#T> { _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _ -> #E }

typealias #I = Int
fun <V> #many(
    block: (#I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, #I, Long) -> V
): V = block(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23)

// FORM: captured-variable
// RUNS: in-place
// USES: call
when { else -> { var #x: #T = #E; #call { #x = #x }; #x } }

// FORM: local-function
// RUNS: closure
// NEEDS: declarations
when { else -> { fun #local(): #T { return #E }; #local() } }

// FORM: local-generic-function
// RUNS: closure
// NEEDS: declarations
when { else -> { fun <#V> #outer(#y: #V): #T { fun #inner(#z: #V = #y): #T { return #E }; return #inner() }; #outer(0L) } }

// FORM: local-recursion
// RUNS: closure
// NEEDS: declarations
// USES: call
when { else -> {
    fun #local(#n: Int): #T = if (#n > 0) #call<#T> { #local(#n - 1) } else #E
    #local(2)
} }

// FORM: local-default-value
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
when { else -> {
    fun #local(#x: #T = #E): #T = #x
    #local()
} }

// FORM: local-default-lambda
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
when { else -> {
    fun #local(#f: () -> #T = { #E }): #T = #f()
    #local()
} }

// FORM: local-class-method
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
when { else -> { class #Local { fun #get(): #T = #E }; #Local().#get() } }

// FORM: local-class-initialiser
// RUNS: closure
// NEEDS: declarations, completes
// BRINGS: this
when { else -> { class #Local { val #x: #T; init { #x = #E } }; #Local().#x } }

// FORM: local-class-super-argument
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
// WEIGHT: 2
// USES: cell
when { else -> { class #Local : #Cell<#T>(#E); #Local().#item } }

// FORM: local-class-secondary-constructor
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
when { else -> { class #Local(val #f: () -> #T, #n: Int) { constructor() : this({ #E }, 0) }; #Local().#f() } }

// FORM: local-class-inherited
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
// WEIGHT: 2
when { else -> { open class #Base { open fun #get(): #T = #E }; object : #Base() { override fun #get(): #T = super.#get() }.#get() } }

// FORM: local-inner-class
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
when { else -> { class #Outer { inner class #Inner { val #x: #T get() = #E } }; #Outer().#Inner().#x } }

// FORM: local-class-in-lambda
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
// USES: call
when { else -> { class #Local<#V>(val #y: #V) { val #x: #T = #E }; #call { #Local('c') }.#x } }

// FORM: local-data-class
// RUNS: in-place
// NEEDS: declarations
when { else -> { data class #Local(val #n: Long, val #x: #T); #Local(0, #E).copy(#n = 1).#x } }

// FORM: local-class-overridden-default
// RUNS: closure
// NEEDS: declarations
// BRINGS: this
when { else -> {
    abstract class #Base { abstract fun #get(#x: #T = #E): #T }
    class #Local : #Base() { override fun #get(#x: #T): #T = #x }
    #Local().#get()
} }

// FORM: object-method
// RUNS: closure
// BRINGS: this
// USES: source
object : #Source<#T> { override fun #produce(): #T = #E }.#produce()

// FORM: object-bridge
// RUNS: closure
// BRINGS: this
// USES: source, pass
#pass<#Source<#T>>(object : #Source<#T> { override fun #produce(): #T = #E }).#produce()

// FORM: object-property
// RUNS: closure
// BRINGS: this
object { val #x: #T = #E }.#x

// FORM: object-getter
// RUNS: closure
// BRINGS: this
object { private val #x: #T get() = #E; val #f: () -> #T = { #x } }.#f()

// FORM: object-super-argument
// RUNS: closure
// BRINGS: this
// WEIGHT: 2
// USES: cell
object : #Cell<#T>(#E) {}.#item

// FORM: object-super-lambda
// RUNS: closure
// BRINGS: this
// USES: cell
object : #Cell<() -> #T>({ #E }) {}.#read()()

// FORM: object-default-argument
// RUNS: closure
// BRINGS: this
object { fun #get(#f: () -> #T = { #E }): #T = #f() }.#get()

// FORM: object-member-extension
// RUNS: closure
// BRINGS: this
object { val #Key.#x: #T get() = #E; fun #get(): #T = #Key.#x }.#get()

object #Key

// FORM: fun-interface
// RUNS: closure
// USES: maker
#Maker<#T> { #E }.#make()

// FORM: fun-interface-conversion
// RUNS: closure
// USES: maker, pass
#use<#T>(#pass<() -> #T> { #E })

fun <V> #use(maker: #Maker<V>?): V = maker!!.#make()

// FORM: fun-interface-inherited
// RUNS: closure
// USES: source
#Stepper<#T> { _ -> #E }.#produce()

fun interface #Stepper<V> : #Source<V> {
    fun step(count: Long): V
    override fun #produce(): V = step(1)
}

// FORM: fun-interface-extension
// RUNS: closure
// BRINGS: this
#Scoped<#T> { #E }.#start()

object #Scope
fun interface #Scoped<V> {
    fun #Scope.enter(): V
    fun #start(): V = #Scope.enter()
}

// FORM: tailrec
// RUNS: in-place
#carry<#T>(3, #E)

tailrec fun <V> #carry(count: Int, item: V, spare: V = item): V = if (count == 0) spare else #carry(count - 1, spare)

// FORM: tailrec-local
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
when { else -> {
    tailrec fun #local(#n: Int): #T = if (#n > 0) #local(#n - 1) else #E
    #local(2)
} }

// FORM: tailrec-local-default
// RUNS: closure
// NEEDS: declarations
// WEIGHT: 2
when { else -> {
    tailrec fun #local(#n: Int, #f: () -> #T = { #E }): #T = if (#n == 0) #f() else #local(#n - 1)
    #local(2)
} }

// FORM: tailrec-member
// RUNS: closure
// BRINGS: this
object { tailrec fun #spin(#n: Long = 2): #T { if (#n == 0L) return #E; return #spin(#n - 1) } }.#spin()

// FORM: tailrec-extension
// RUNS: closure
#swap<#T>({ throw AssertionError("tce: wrong branch") }, { #E })

tailrec fun <V> (() -> V).#turn(other: () -> V, count: Int): V = if (count == 0) this() else other.#turn(this, count - 1)
fun <V> #swap(first: () -> V, second: () -> V): V = first.#turn(second, 3)
