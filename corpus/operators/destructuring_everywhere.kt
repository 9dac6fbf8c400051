class Rgb(private val packed: Int, val reads: StringBuilder) {
    private fun channel(index: Int) = (packed shr 16 - 8 * index and 0xFF).also { reads.append(index) }
    operator fun component1() = channel(0)
    operator fun component2() = channel(1)
    operator fun component3() = channel(2)
}

fun box(): String {
    val reads = StringBuilder()
    val colours = listOf(Rgb(0x010203, reads), Rgb(0x0A0B0C, reads))
    var (red, _, blue: Number) = colours[0]
    for ((_, green) in colours) red += green
    val mixed = colours.foldIndexed(0) { index, sum, (r, _, b) -> sum + index * (r + b) }
    val (first, second) = colours.associate { (r) -> r to blue }.entries.last()
    val text = "$red $mixed $first $second $reads"
    return if (text == "14 22 10 3 0211020200") "OK" else text
}
