fun wide(
    a0: Int = 1, a1: Int = a0, a2: Int = a1, a3: Int = a2, a4: Int = a3, a5: Int = a4, a6: Int = a5,
    b0: Int = a6, b1: Int = b0, b2: Int = b1, b3: Int = b2, b4: Int = b3, b5: Int = b4, b6: Int = b5,
    c0: Int = b6, c1: Int = c0, c2: Int = c1, c3: Int = c2, c4: Int = c3, c5: Int = c4, c6: Int = c5,
    d0: Int = c6, d1: Int = d0, d2: Int = d1, d3: Int = d2, d4: Int = d3, d5: Int = d4, d6: Int = d5,
    e0: Int = d6, e1: Int = e0, e2: Int = e1, e3: Long = e2 + 1L, e4: String = "$a0$e3", e5: Char? = null,
): String = e4 + (e5 ?: '.')

fun box(): String {
    val texts = listOf(
        wide(),
        wide(2, c3 = 5),
        wide(e3 = 9, e5 = '!'),
        wide(e4 = "x"),
    )
    return if (texts == listOf("12.", "26.", "19!", "x.")) "OK" else texts.toString()
}
