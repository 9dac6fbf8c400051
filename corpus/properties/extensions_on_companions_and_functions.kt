class Colour(val code: Int) {
    companion object
}

val Colour.Companion.red get() = Colour(0xF00)
val Int.Companion.answer get() = 42
val <T> (() -> T).twice: List<T> get() = listOf(this(), invoke())

var IntArray.last: Int
    get() = this[size - 1]
    set(value) = set(size - 1, value)

fun box(): String {
    val cells = intArrayOf(0, Int.answer)
    val values = { cells.last-- }.twice
    cells.last += Colour.red.code shr 8
    return if (values == listOf(42, 41) && cells.last == 55) "OK" else "$values ${cells.last}"
}
