interface Cell<T> {
    var content: T
    fun T.merge(other: T): T
}

abstract class Doubling<T> : Cell<T> {
    fun double() {
        content = content.merge(content)
    }
}

class LongCell(override var content: Long) : Doubling<Long>() {
    override fun Long.merge(other: Long) = this + other
}

class UnsignedCell(override var content: UByte) : Doubling<UByte>() {
    override fun UByte.merge(other: UByte) = (this * other).toUByte()
}

fun box(): String {
    val cells = listOf(LongCell(21), UnsignedCell(20u)).onEach { it.double() }
    val text = cells.joinToString { it.content.toString() }
    return if (text == "42, 144") "OK" else text
}
