data class Sample(
    val flag: Boolean,
    val byte: Byte,
    val char: Char,
    val long: Long?,
    val ratio: Double,
    val cells: IntArray?,
    val nested: Sample? = null,
)

fun box(): String {
    val cells = intArrayOf(1)
    val sample = Sample(true, 1, 'c', null, 0.0, cells)
    val variants = listOf(sample.copy(), sample.copy(ratio = -0.0), sample.copy(cells = intArrayOf(1)), sample.copy(nested = sample))
    val matches = variants.map { it == sample }
    val (flag, _, char, long) = variants.last().nested!!
    return if (matches == listOf(true, false, false, false) && "$flag$char$long" == "truecnull") "OK" else "$matches"
}
