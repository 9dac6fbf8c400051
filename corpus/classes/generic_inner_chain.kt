class Table<R>(val row: R) {
    inner class Column<C>(val column: C) {
        inner class Cell<V : Any>(val value: V?) {
            fun address(): Triple<R, C, V?> = Triple(row, column, value)
            fun <W : Any> with(other: W) = Cell(other)
        }
    }
}

fun <R, C> Table<R>.Column<C>.blank(): Table<R>.Column<C>.Cell<Nothing> = Cell(null)

fun box(): String {
    val column = Table(1).Column('b')
    val cell: Table<*>.Column<out Any>.Cell<String> = column.blank().with("v")
    val text = "${cell.address()}${column.blank().address()}"
    return if (text == "(1, b, v)(1, b, null)") "OK" else text
}
