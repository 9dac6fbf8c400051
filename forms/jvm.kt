// What only the JVM has. A mutant with one of these is for the JVM alone.

// FORM: synchronized
// RUNS: inlined
// PLATFORMS: jvm
// BRINGS: lock
synchronized<#T>(Any()) { #E }

// FORM: java-sam
// RUNS: closure
// PLATFORMS: jvm
// USES: pass
#pass<#T>(java.util.concurrent.Callable<#T> { #E }.call())

// FORM: java-sam-reference
// RUNS: in-place
// PLATFORMS: jvm
// USES: cell, pass
#pass<#T>(java.util.function.Supplier<#T>(#Cell<#T>(#E)::#readOr).get())

// FORM: java-constructor-reference
// RUNS: in-place
// PLATFORMS: jvm
// USES: pass
#pass<#T>(#pass<(#T) -> java.util.concurrent.atomic.AtomicReference<#T>>(::AtomicReference)(#E).get())

import java.util.concurrent.atomic.AtomicReference

// FORM: jvm-static
// RUNS: in-place
// PLATFORMS: jvm
#feed<#T>(#E, #Statics::#relay)

fun <V> #feed(item: V, block: (V) -> V): V = block(item)
object #Statics {
    @JvmStatic @JvmOverloads
    fun <V> #relay(item: V, count: Long = 0): V = item
}

// FORM: jvm-field
// RUNS: closure
// PLATFORMS: jvm
// BRINGS: this
// USES: cell
object { @JvmField @Volatile var #x: #Cell<#T> = #Cell<#T>(#E) }::#x.get().#item

// FORM: jvm-serializable-lambda
// RUNS: closure
// PLATFORMS: jvm
// SINCE: 1.8
// USES: call
#call<#T>(@JvmSerializableLambda { #E })
