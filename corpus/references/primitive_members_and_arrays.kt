fun <A, B, R> apply(a: A, b: B, operation: (A, B) -> R): R = operation(a, b)

inline fun <R> with3(operation: (Int) -> R): R = operation(3)

fun box(): String {
    val squares = apply(4, { i: Int -> i * i }, ::IntArray)
    val store = squares::set
    store(0, apply(6, 7, Int::times))
    val wide = with3(10L::minus)
    val letter = with3("kotlin"::get)
    val range = apply(1, with3(squares::get), Int::rangeTo)
    val negated = listOf(true).map(Boolean::not).single()
    val text = "${squares[0]} $wide $letter ${range.last} $negated ${squares::size.get()}"
    return if (text == "42 7 l 9 false 4") "OK" else text
}
