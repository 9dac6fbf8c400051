// TARGET_BACKEND: NATIVE
@file:OptIn(kotlin.concurrent.atomics.ExperimentalAtomicApi::class)

import kotlin.concurrent.Volatile
import kotlin.concurrent.atomics.*

class Latch(count: Int) {
    private val left = AtomicInt(count)
    val winner = AtomicReference<String?>(null)

    @Volatile
    var isOpen = false

    @Volatile
    var stamp: Long = 1

    fun arrive(name: String) {
        winner.compareAndSet(null, name)
        stamp *= 3
        if (left.decrementAndFetch() == 0) isOpen = true
    }
}

fun box(): String {
    val latch = Latch(2).apply { listOf("a", "b").forEach(::arrive) }
    return if (latch.isOpen && latch.winner.load() == "a" && latch.stamp == 9L) "OK" else "${latch.stamp}"
}
