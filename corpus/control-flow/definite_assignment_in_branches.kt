fun grade(score: Int?): String {
    val letter: Char
    var note: String
    if (score == null) {
        return "absent"
    } else if (score >= 90) {
        letter = 'A'
        note = "top"
    } else {
        while (true) {
            note = "n${score / 10}"
            if (note.isNotEmpty()) break
        }
        when {
            score >= 50 -> letter = 'B'
            else -> throw IllegalArgumentException(note)
        }
    }
    return "$letter$note"
}

fun box(): String {
    val grades = listOf(null, 95, 60, 10).map { runCatching { grade(it) }.getOrElse(Throwable::message) }
    return if (grades == listOf("absent", "Atop", "Bn6", "n1")) "OK" else grades.toString()
}
