inline fun <reified T> Array<Array<T>>.transposed() = Array(this[0].size) { column -> Array(size) { this[it][column] } }

fun <T : Comparable<T>> Array<T>.bubble() {
    for (end in lastIndex downTo 1) for (i in 0..<end) {
        if (this[i] > this[i + 1]) this[i] = this[i + 1].also { this[i + 1] = this[i] }
    }
}

fun box(): String {
    val matrix = arrayOf(arrayOf(9L, 2L), arrayOf(4L, 8L), arrayOf(1L, 5L)).transposed()
    matrix.forEach { it.bubble() }
    matrix[1][0] *= matrix[0][2]--
    val copy = matrix.copyOf().also { it[0] = it[0].reversedArray() }
    val text = copy.contentDeepToString()
    return if (text == "[[8, 4, 1], [18, 5, 8]]" && matrix[0][0] == 1L) "OK" else text
}
