@JvmInline
value class Column(val letter: Char) {
    operator fun rangeTo(last: Column) = (letter..last.letter).map(::Column)
    operator fun component1() = letter - 'A'

    tailrec fun distance(to: Column, steps: Int = 0): Int =
        if (to == this) steps else distance(Column(to.letter - 1), steps + 1)
}

fun box(): String {
    var sum = 0
    for ((index) in Column('B')..Column('D')) sum = sum * 10 + index
    val distance = Column('C').distance(Column('H'))
    val inside = Column('C') in Column('A')..Column('C')
    return if (sum == 123 && distance == 5 && inside) "OK" else "$sum $distance"
}
