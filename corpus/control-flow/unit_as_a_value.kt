fun <T> twice(action: () -> T): List<T> = listOf(action(), action())

fun box(): String {
    var count = 0
    fun bump() {
        count++
    }

    val fromIf: Any = if (count == 0) bump() else 5
    val fromLoop = twice { for (i in 1..2) bump() }
    val fromAssignment = twice { count += 10 }
    val fromSafeCall = listOf(null, "x").map { it?.let { bump() } }
    val coerced = twice<Unit> { if (count > 0) count++ }
    val units = (fromLoop + fromAssignment + fromSafeCall + coerced + fromIf).count { it == Unit }
    return if (units == 8 && count == 28) "OK" else "$units $count"
}
