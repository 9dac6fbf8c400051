@JvmInline
value class Cents(val amount: Long) : Comparable<Cents> {
    operator fun plus(other: Cents) = Cents(amount + other.amount)
    operator fun times(factor: Int) = Cents(amount * factor)
    operator fun inc() = Cents(amount + 1)
    override fun compareTo(other: Cents) = amount.compareTo(other.amount)
}

class Wallet(var balance: Cents)

fun box(): String {
    val wallets = listOf(Wallet(Cents(5)), Wallet(Cents(40)))
    var index = 0
    wallets[index++].balance += Cents(7) * 3
    val before = wallets[index].balance++
    val richest = maxOf(wallets[0].balance, wallets[1].balance)
    val inRange = before in Cents(30)..richest
    return if (richest.amount == 41L && inRange && index == 1) "OK" else "$richest $before"
}
