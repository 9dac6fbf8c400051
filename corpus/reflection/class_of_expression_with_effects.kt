sealed class Coin {
    class Heads : Coin()
    class Tails : Coin()
}

inline fun <reified T : Any> sameKind(value: Any) = value::class == T::class

fun box(): String {
    var tosses = 0
    fun toss(): Coin = if (tosses++ % 2 == 0) Coin.Heads() else Coin.Tails()
    class Local

    val answers = listOf(
        toss()::class == toss()::class,
        sameKind<Coin.Heads>(toss()),
        sameKind<Coin>(toss()),
        sameKind<Local>(Local()),
        "$tosses"::class == String::class,
    )
    return if (answers == listOf(false, true, false, true, true) && tosses == 4) "OK" else "$answers"
}
