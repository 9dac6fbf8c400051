@file:OptIn(ExperimentalContracts::class)

import kotlin.contracts.*

fun transaction(body: (Int) -> Unit) {
    contract { callsInPlace(body, InvocationKind.EXACTLY_ONCE) }
    body(7)
}

fun untilTrue(attempt: () -> Boolean) {
    contract { callsInPlace(attempt, InvocationKind.AT_LEAST_ONCE) }
    do {
        val done = attempt()
    } while (!done)
}

fun box(): String {
    val id: Long
    var last: UInt
    var tries = 0u
    transaction { id = it * 2L }
    untilTrue {
        last = ++tries
        last.toLong() * 5 > id
    }
    return if (last == 3u && id == 14L) "OK" else "$last $id"
}
