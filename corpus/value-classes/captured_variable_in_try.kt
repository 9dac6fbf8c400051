@JvmInline
value class Score(val points: Long) {
    operator fun dec() = if (points > 0) Score(points - 1) else error("empty")
}

fun box(): String {
    var score = Score(2)
    var last: Score? = null
    val spend = { last = score-- }
    val final = try {
        repeat(5) { spend() }
        Score(100)
    } catch (e: IllegalStateException) {
        last ?: Score(-1)
    } finally {
        score = Score(score.points + 7)
    }
    return if (final == Score(1) && score.points == 7L) "OK" else "$final $score"
}
