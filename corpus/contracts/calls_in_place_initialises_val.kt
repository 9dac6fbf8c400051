@file:OptIn(ExperimentalContracts::class)

import kotlin.contracts.*

inline fun <R> once(block: () -> R): R {
    contract { callsInPlace(block, InvocationKind.EXACTLY_ONCE) }
    return block()
}

fun isText(value: Any?): Boolean {
    contract { returns(true) implies (value is String) }
    return value is String
}

fun box(): String {
    val input: Any? = listOf("seven").firstOrNull()
    val size: Int
    val initial: Char
    once {
        size = if (isText(input)) input.length else -1
        once { initial = 'a' + size }
    }
    return if (size == 5 && initial == 'f') "OK" else "$size $initial"
}
