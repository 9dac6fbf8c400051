class Money(val cents: Int, private val log: StringBuilder) {
    operator fun compareTo(other: Int) = (cents - other).also { log.append('c') }
    override fun equals(other: Any?) = (other is Money && other.cents == cents).also { log.append('e') }
    override fun hashCode() = cents
}

operator fun Int.compareTo(money: Money) = -money.compareTo(this)

fun box(): String {
    val log = StringBuilder()
    val five = Money(5, log)
    val none: Money? = null
    val answers = listOf(five > 4, 5 >= five, five == null, none == five, five == none, five != Money(5, log), five === five)
    val text = answers.joinToString("") { if (it) "1" else "0" } + log
    return if (text == "1100001ccee") "OK" else text
}
