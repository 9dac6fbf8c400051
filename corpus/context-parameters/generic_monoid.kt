interface Monoid<T> {
    val zero: T
    infix fun T.combine(other: T): T
}

object Product : Monoid<Long> {
    override val zero = 1L
    override fun Long.combine(other: Long) = this * other
}

context(monoid: Monoid<T>)
fun <T> Iterable<T>.total(start: T = monoid.zero): T =
    fold(start) { sum, item -> with(monoid) { sum combine item } }

context(_: Monoid<Long>)
val Int.factorial: Long get() = (1L..this).total()

fun box(): String {
    val result = context(Product) { 5.factorial + listOf(2L, 3L).total(start = 10L) }
    return if (result == 180L) "OK" else "result $result"
}
