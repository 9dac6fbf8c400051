@JvmInline
value class Celsius(val degrees: Double) {
    operator fun minus(other: Celsius) = Celsius(degrees - other.degrees)
    operator fun compareTo(other: Celsius) = degrees.compareTo(other.degrees)
}

fun coldest(first: Celsius, second: Celsius?, pick: (Celsius, Celsius) -> Boolean = { a, b -> a < b }) =
    if (second == null || pick(first, second)) first else second

fun box(): String {
    val readings = Array(3) { Celsius(it * 1.5) }
    readings[1] -= Celsius(4.0)
    val low = readings.reduce { a, b -> coldest(a, b) }
    if (Celsius(0.0) == Celsius(-0.0)) return "zeros are equal"
    return if (low == Celsius(-2.5) && coldest(low, null).degrees < 0) "OK" else "low"
}
