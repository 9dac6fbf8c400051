@JvmInline
value class Percent private constructor(val value: Int) {
    init {
        require(value in 0..100) { "out of range: $value" }
    }

    constructor(part: Int, whole: Int = 200) : this(part * 100 / whole)

    companion object {
        val FULL = Percent(100)
    }
}

fun box(): String {
    val make: (Int, Int) -> Percent = ::Percent
    val quarter = make(1, 4)
    val refused = try {
        Percent(part = 500)
    } catch (e: IllegalArgumentException) {
        Percent.FULL
    }
    return if (quarter.value + refused.value == 125) "OK" else "$quarter $refused"
}
