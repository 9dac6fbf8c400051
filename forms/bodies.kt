// New homes for the body of a top-level function. The template follows the function's signature.

// FORM: body-inline
// RUNS: body
// BRINGS: inline
// WEIGHT: 4
= #moved(#ARGUMENTS)
private inline fun #moved(#PARAMETERS): #T #E

// FORM: body-inline-object
// RUNS: body
// BRINGS: inline, this
// WEIGHT: 2
= #moved<String>(#ARGUMENTS)
private inline fun <reified #V> #moved(#PARAMETERS): #T = object { val #k = #V::class; fun #get(): #T #E }.#get()

// FORM: body-inline-default-lambda
// RUNS: body
// BRINGS: inline
// WEIGHT: 2
= #moved()
private inline fun #moved(#f: () -> #T = fun(): #T #E): #T = #f()

// FORM: body-suspend
// RUNS: body
// BRINGS: suspend
// WEIGHT: 4
// USES: coroutines
= #drive<#T> { #moved(#ARGUMENTS) }
private suspend fun #moved(#PARAMETERS): #T #E

// FORM: body-suspend-inline
// RUNS: body
// BRINGS: suspend, inline
// WEIGHT: 2
// USES: coroutines
= #drive<#T> { #moved(#ARGUMENTS) }
private suspend inline fun #moved(#PARAMETERS): #T #E

// FORM: body-local
// RUNS: body
// WEIGHT: 2
{ fun #moved(#PARAMETERS): #T #E
return #moved(#ARGUMENTS) }

// FORM: body-default-argument
// RUNS: body
// USES: expand
= #moved()
private fun #moved(#x: #T = #expand<#T>(fun(): #T #E)): #T = #x

// FORM: body-initialiser
// RUNS: body
// BRINGS: this
// USES: expand
= #Home(#ARGUMENTS).#x
private class #Home(#PARAMETERS) { val #x: #T; init { #x = #expand<#T>(fun(): #T #E) } }

// FORM: body-super-argument
// RUNS: body
// BRINGS: this
// USES: expand, cell
= #Home(#ARGUMENTS).#item
private class #Home(#PARAMETERS) : #Cell<#T>(#expand<#T>(fun(): #T #E))

// FORM: body-enum-entry
// RUNS: body
// BRINGS: this
= #Home.#Only.#f(#ARGUMENTS)
private enum class #Home { #Only { override fun #f(#PARAMETERS): #T #E }; abstract fun #f(#PARAMETERS): #T }

// FORM: body-accessor
// RUNS: body
= #moved
private val #moved: #T get() #E

// FORM: body-inline-accessor
// RUNS: body
// BRINGS: inline, this
= #Home.#moved
private object #Home
private inline val #Home.#moved: #T get() #E

// FORM: body-interface
// RUNS: body
// BRINGS: this
// WEIGHT: 2
= object : #Home<Long> {}.#moved(#ARGUMENTS)
private interface #Home<#V> { fun #moved(#PARAMETERS): #T #E }

// FORM: body-companion
// RUNS: body
// BRINGS: this
= #Home.#moved(#ARGUMENTS)
private interface #Home { companion object { fun #moved(#PARAMETERS): #T #E } }

// FORM: body-value-class
// RUNS: body
// BRINGS: this
// SINCE: 1.5
// WEIGHT: 2
= #Home(1L).#moved(#ARGUMENTS)
@JvmInline private value class #Home(val #n: Long) { fun #moved(#PARAMETERS): #T #E }
