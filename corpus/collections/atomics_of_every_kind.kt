@file:OptIn(ExperimentalAtomicApi::class)

import kotlin.concurrent.atomics.*

@JvmInline
value class Ticket(val number: Int)

class Desk {
    val next = AtomicInt(1)
    val waits = AtomicLongArray(3) { it * 10L }
    val last = AtomicReference<Ticket?>(null)
    fun issue(): Ticket = Ticket(next.fetchAndIncrement()).also { last.store(it); waits.addAndFetchAt(it.number, 5) }
}

fun box(): String {
    val desk = Desk()
    val tickets = List(2) { desk.issue() }
    desk.next += 4
    val text = "${tickets.sumOf(Ticket::number)} ${desk.last.load()?.number} ${desk.waits.loadAt(2)} ${desk.next.load()}"
    return if (text == "3 2 25 7") "OK" else text
}
