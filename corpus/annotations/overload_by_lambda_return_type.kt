@file:OptIn(kotlin.experimental.ExperimentalTypeInference::class)

class Row(val name: String, val count: Int)

@OverloadResolutionByLambdaReturnType
fun Row.cell(read: (Row) -> Int): Int = read(this) + 1

fun Row.cell(read: (Row) -> String, quote: Char = '"'): String = quote + read(this) + quote

fun box(): String {
    val rows = listOf(Row("a", 1), Row("bc", 2))
    val total = rows.sumOf { it.count.toLong() } + rows.sumOf { row -> row.cell { it.count } }
    val letters = rows.flatMap { it.name.asSequence() } + rows.flatMap { it.name.toList() }
    val quoted = rows[0].cell({ it.name }, '|')
    return if (total == 8L && letters.size == 6 && quoted == "|a|") "OK" else "$total $letters"
}
