// LANGUAGE: +MultiPlatformProjects
// MODULE: common
// FILE: common.kt
expect value class Amount(val cents: Long) : Comparable<Amount> {
    override fun compareTo(other: Amount): Int
    operator fun plus(other: Amount): Amount
}

expect fun interface Pricer { fun price(count: Int): Amount }

expect inline fun <reified T> List<Any>.total(start: Amount = Amount(1), pick: (T) -> Amount): Amount

fun bill(items: List<Any>, pricer: Pricer = Pricer { Amount(it * 10L) }) = items.total<Int> { pricer.price(it) }

// MODULE: main()()(common)
// FILE: main.kt
@JvmInline
actual value class Amount actual constructor(actual val cents: Long) : Comparable<Amount> {
    actual override fun compareTo(other: Amount) = cents.compareTo(other.cents)
    actual operator fun plus(other: Amount) = Amount(cents + other.cents)
}

actual fun interface Pricer { actual fun price(count: Int): Amount }

actual inline fun <reified T> List<Any>.total(start: Amount, pick: (T) -> Amount): Amount =
    filterIsInstance<T>().fold(start) { sum, item -> sum + pick(item) }

fun box(): String = if (maxOf(bill(listOf(2, "x", 3)), Amount(0)) == Amount(51)) "OK" else "${bill(listOf(2, 3))}"
