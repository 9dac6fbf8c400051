class Grid(private val width: Int, val log: StringBuilder) {
    private val cells = LongArray(width * width)
    operator fun get(row: Int, column: Int = row): Long = cells[row * width + column].also { log.append('g') }
    operator fun set(row: Int, column: Int = row, value: Long) {
        log.append('s')
        cells[row * width + column] = value
    }
}

fun box(): String {
    val log = StringBuilder()
    fun at(index: Int) = index.also(log::append)
    val grid = Grid(2, log)
    grid[at(0), at(1)] += at(5).toLong()
    val old = grid[at(1)]--
    val sum = grid[0, 1] + grid[1, 1] + old
    return if (sum == 4L && log.toString() == "01g5s1gsgg") "OK" else "$sum $log"
}
