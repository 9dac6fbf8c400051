class Account private constructor(val id: Int) {
    companion object Registry {
        var opened = 0
            private set
        const val FIRST = 100
        fun open(skip: Int = 0) = Account(FIRST + skip + opened++)
        fun resetter() = ::opened::set
    }
}

fun <T> twice(make: () -> T) = listOf(make(), make())

fun box(): String {
    val ids = twice(Account::open).map(Account::id) + listOf(10).map(Account.Registry::open).map { it.id }
    val count = Account.Registry::opened
    val before = count()
    Account.resetter()(Account::FIRST.get())
    return if (ids == listOf(100, 101, 112) && before == 3 && count() == 100) "OK" else "$ids $before"
}
