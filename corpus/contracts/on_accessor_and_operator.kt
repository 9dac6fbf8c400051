@file:OptIn(ExperimentalContracts::class)

import kotlin.contracts.*

val Any?.isWord: Boolean
    get() {
        contract { returns(true) implies (this@isWord is String) }
        return this is String
    }

class Scope(val base: Int)

inline operator fun Scope.invoke(block: (Int) -> Unit) {
    contract { callsInPlace(block, InvocationKind.EXACTLY_ONCE) }
    block(base)
}

fun box(): String {
    val input: Any? = listOf("four", null).first()
    val total: Int
    val scope = Scope(10)
    scope { total = if (input.isWord) input.length + it else it }
    return if (total == 14) "OK" else "total $total"
}
