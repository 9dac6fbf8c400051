inline fun <T : Any> T?.orElse(otherwise: () -> T): T = this ?: otherwise()

fun box(): String {
    val rows = listOf(listOf("1", "x", "2"), listOf("3", "", "4"), listOf("stop"), listOf("5"))
    var total = 0
    rows@ for (row in rows) {
        for (cell in row) {
            total += cell.toIntOrNull().orElse {
                if (cell.isEmpty()) continue@rows
                cell.let { if (it == "stop") break@rows }
                continue
            }
        }
        total *= 10
    }
    return if (total == 33) "OK" else "total $total"
}
