// TARGET_BACKEND: JVM
class Account {
    @Volatile
    var balance = 0L

    @Synchronized
    fun deposit(amount: Long) = Thread.holdsLock(this).also { balance += amount }

    fun withdraw(amounts: LongArray): Long {
        for (amount in amounts) {
            balance -= synchronized(this) {
                if (amount < 0) continue
                if (amount > balance) return amount
                amount
            }
        }
        return 0
    }
}

fun box(): String {
    val account = Account()
    val locked = account.deposit(10)
    val refused = account.withdraw(longArrayOf(3, -1, 8, 1))
    return if (locked && refused == 8L && account.balance == 7L && !Thread.holdsLock(account)) "OK" else "$refused"
}
