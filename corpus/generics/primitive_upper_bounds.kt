class Gauge<T : Int>(var reading: T) {
    fun above(limit: T) = reading > limit
}

fun <T : Long?> orZero(value: T): Long = value ?: 0L

fun <C : Char, S : C> next(char: S): Char = char + 1

fun <F : (Int) -> Int> applyTwice(function: F, start: Int) = function(function(start))

fun box(): String {
    val gauge = Gauge(3)
    gauge.reading = applyTwice({ it * it }, gauge.reading)
    val text = "${gauge.reading} ${gauge.above(80)} ${orZero(null) + orZero(2L)} ${next('a')}"
    return if (text == "81 true 2 b") "OK" else text
}
