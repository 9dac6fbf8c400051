interface Factory<T> {
    fun create(seed: Int): T
}

class Ticket private constructor(private val code: Int) {
    private fun masked() = code xor KEY

    class Inspector {
        fun read(ticket: Ticket) = ticket.masked() + issued
    }

    companion object : Factory<Ticket> {
        private const val KEY = 0b1010
        private var issued = 0
        override fun create(seed: Int) = Ticket(seed xor KEY).also { issued++ }
        operator fun invoke(text: String) = create(text.length)
    }
}

fun <T> Factory<T>.pair() = create(1) to create(2)

fun box(): String {
    val (_, second) = Ticket.pair()
    val readings = listOf(second, Ticket("seven")).map(Ticket.Inspector()::read)
    return if (readings == listOf(5, 8)) "OK" else readings.toString()
}
