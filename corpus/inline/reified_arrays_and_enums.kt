enum class Suit { CLUBS, HEARTS }

inline fun <reified E : Enum<E>> E.next(): E = enumValues<E>().let { it[(ordinal + 1) % it.size] }

inline fun <reified E : Enum<E>> parse(name: String): E = enumValueOf<E>(name.uppercase())

inline fun <reified T> grid(size: Int, cell: (Int, Int) -> T): Array<Array<T>> =
    Array(size) { row -> Array(size) { column -> cell(row, column) } }

inline fun <reified T> Array<T>.padded(): Array<T?> = arrayOfNulls<T>(size + 1).also { copyInto(it) }

fun box(): String {
    val board = grid(2) { row, column -> if (row == column) parse<Suit>("hearts").next() else Suit.HEARTS }
    val text = board[1].padded().joinToString()
    return if (text == "HEARTS, CLUBS, null") "OK" else text
}
