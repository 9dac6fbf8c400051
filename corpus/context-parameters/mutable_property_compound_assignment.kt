class Ledger {
    val balances = linkedMapOf<String, Long>()
    var writes = 0
}

context(ledger: Ledger)
var String.balance: Long
    get() = ledger.balances[this] ?: 0
    set(value) {
        ledger.writes++
        ledger.balances[this] = value
    }

fun box(): String {
    val ledger = Ledger()
    with(ledger) {
        "ann".balance += 10
        "bob".balance = "ann".balance-- * 2
    }
    return if ("${ledger.balances}${ledger.writes}" == "{ann=9, bob=20}3") "OK" else "${ledger.balances}"
}
