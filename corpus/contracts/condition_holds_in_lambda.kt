@file:OptIn(ExperimentalContracts::class, ExperimentalExtendedContracts::class)

import kotlin.contracts.*

inline fun <R> onlyIf(condition: Boolean, block: () -> R): R? {
    contract {
        callsInPlace(block, InvocationKind.AT_MOST_ONCE)
        condition holdsIn block
    }
    return if (condition) block() else null
}

fun trimmed(text: String?): String? {
    contract { (text != null) implies returnsNotNull() }
    return text?.trim()
}

fun box(): String {
    val lengths = listOf<Any>(" ab ", 'c').map { value -> onlyIf(value is String) { trimmed(value).length } }
    return if (lengths == listOf(2, null)) "OK" else lengths.toString()
}
