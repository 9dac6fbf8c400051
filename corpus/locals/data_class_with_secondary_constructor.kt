fun box(): String {
    val origin = 10
    data class Point(val x: Int = origin, val y: Int = x + origin) : Comparable<Point> {
        constructor(text: String) : this(text.length + origin)

        override fun compareTo(other: Point) = compareValuesBy(this, other, Point::y, { -it.x })
        operator fun unaryMinus() = copy(x = origin - x)
    }

    val points = listOf(Point("ab"), Point(), -Point(y = 20)).sorted()
    val (x, y) = points.last()
    if (x != 12 || y != 22) return "last $x $y"
    val text = points.take(2).toString()
    return if (text == "[Point(x=10, y=20), Point(x=0, y=20)]") "OK" else text
}
