class Squares(override val size: Int) : AbstractMap<Int, Long>() {
    override fun containsKey(key: Int) = key in 1..size
    override fun get(key: Int): Long? = if (containsKey(key)) key.toLong() * key else null

    override val entries: Set<Map.Entry<Int, Long>>
        get() = (1..size).mapTo(linkedSetOf()) { Square(it) }

    private inner class Square(override val key: Int) : Map.Entry<Int, Long> {
        override val value get() = getValue(key)
    }
}

fun box(): String {
    val squares = Squares(3)
    val loose: Map<out Any?, Any> = squares
    if (loose["2"] != null || loose.containsKey(null) || loose[2] != 4L) return "lookup"
    return if (squares.values.sum() == 14L && squares.containsValue(9L)) "OK" else "values"
}
