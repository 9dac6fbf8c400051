sealed class Account(protected var cents: Long, val owner: String = "bank") {
    constructor(owner: String) : this(owner.length * 100L, owner)

    protected abstract fun fee(): Long

    fun close(): Long = (cents - fee()).also { cents = 0 }

    class Personal(owner: String) : Account(owner) {
        override fun fee() = cents / 10
    }
}

object Reserve : Account(cents = 7) {
    public override fun fee() = -cents
}

fun box(): String {
    val text = listOf(Account.Personal("joe"), Reserve).joinToString { it.owner + it.close() } + Reserve.fee()
    return if (text == "joe270, bank140") "OK" else text
}
