@JvmInline
value class Metres(val count: Long) : Comparable<Metres> {
    override fun compareTo(other: Metres) = count.compareTo(other.count)
}

fun <T> measure(left: T, right: T): Long = when {
    left is Metres && right is Metres -> if (left < right) right.count else left.count
    left is UInt && right is UInt? -> (left + (right ?: 1u)).toLong()
    left is Long -> -left
    else -> 0
}

fun box(): String {
    val results = listOf(
        measure(Metres(2), Metres(7)),
        measure(4u, null),
        measure(3L, Metres(1)),
        measure(Metres(1), 3L),
    )
    return if (results == listOf(7L, 5L, -3L, 0L)) "OK" else results.toString()
}
