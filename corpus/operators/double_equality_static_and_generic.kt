fun <T : Comparable<T>> genericLess(a: T, b: T) = a < b

fun nullableSame(a: Double?, b: Double?) = a == b

fun box(): String {
    val zero = listOf(0.0).first()
    val nan = Double.NaN
    val answers = listOf(
        zero == -zero,
        zero.equals(-zero),
        genericLess(-zero, zero),
        nullableSame(nan, nan),
        nullableSame(null, null),
        !(nan < zero) && !(nan >= zero),
        genericLess(Double.POSITIVE_INFINITY, nan),
        nan.toInt() == 0,
    )
    val text = answers.joinToString("") { if (it) "1" else "0" }
    return if (text == "10101111") "OK" else text
}
