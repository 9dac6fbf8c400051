// TARGET_BACKEND: JVM
import java.util.Optional
import java.util.function.BiFunction
import java.util.function.IntBinaryOperator
import java.util.function.Supplier
import java.util.stream.Collectors

@JvmInline
value class Score(val points: Int) : Comparable<Score> {
    override fun compareTo(other: Score) = points - other.points
}

fun weigh(first: Int, second: Int, factor: Int = 10) = first * factor + second

fun box(): String {
    val scores = listOf(3, 1, 2).stream().map(::Score).sorted(Comparator.reverseOrder()).collect(Collectors.toList())
    val number = scores.stream().mapToInt(Score::points).reduce(0, IntBinaryOperator(::weigh))
    val best: Score = Optional.empty<Score>().orElseGet(Supplier { scores.first() })
    val counts = HashMap<Score, Long>()
    repeat(2) { counts.merge(best, 2L, BiFunction(Long::plus)) }
    return if (number == 321 && counts.getOrDefault(Score(3), 0L) == 4L) "OK" else "$number $counts"
}
