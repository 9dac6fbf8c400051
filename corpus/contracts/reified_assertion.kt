@file:OptIn(ExperimentalContracts::class)

import kotlin.contracts.*

inline fun <reified T> demand(value: Any?) {
    contract { returns() implies (value is T) }
    require(value is T)
}

fun lengthOfBoth(first: String?, second: String?): Int? {
    contract { returnsNotNull() implies (first != null && second != null) }
    return if (first == null || second == null) null else first.length + second.length
}

fun box(): String {
    val (range, left, right) = listOf<Any?>(2..4, "ab", "c")
    demand<IntRange>(range)
    demand<String?>(left)
    demand<String?>(right)
    var text = ""
    if (lengthOfBoth(left, right) != null) for (i in range) text += left.take(i - 1) + right.length
    return if (text == "a1ab1ab1") "OK" else text
}
