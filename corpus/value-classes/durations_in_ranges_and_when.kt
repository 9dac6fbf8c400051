import kotlin.time.Duration
import kotlin.time.Duration.Companion.minutes
import kotlin.time.Duration.Companion.seconds

class Budget(var left: Duration = 2.minutes, private val step: Duration? = null) {
    fun spend(amount: Duration = step ?: 50.seconds): Char {
        left -= amount
        return when (left) {
            Duration.ZERO -> '0'
            in 1.seconds..<1.minutes -> 's'
            !in Duration.ZERO..Duration.INFINITE -> '-'
            else -> 'm'
        }
    }
}

fun box(): String {
    val budget = Budget()
    val marks = "${budget.spend()}${budget.spend()}" + listOf(20.seconds, 1.seconds).map(budget::spend).joinToString("")
    return if (marks == "ms0-" && budget.left.absoluteValue.toComponents { s, _ -> s } == 1L) "OK" else marks
}
