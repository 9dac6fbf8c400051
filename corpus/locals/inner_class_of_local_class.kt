fun String.tickets(start: Int): List<String> {
    var next = start
    open class Roll(val colour: Char) {
        open inner class Ticket {
            val number = next++
            open fun print() = "${this@tickets}-$colour$number"
        }

        inner class Golden(val prize: Int) : Ticket() {
            override fun print() = super.print() + "+" + prize
        }
    }
    return listOf(Roll('b').Ticket(), Roll('r').Golden(next * 2)).map { it.print() }
}

fun box(): String {
    val tickets = "fair".tickets(4)
    return if (tickets == listOf("fair-b4", "fair-r5+10")) "OK" else tickets.toString()
}
