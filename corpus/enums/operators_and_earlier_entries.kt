enum class Heading(val dx: Int, val dy: Int, val mirrorOf: Heading? = null) {
    NORTH(0, 1), EAST(1, 0), SOUTH(0, -1, NORTH), WEST(-EAST.dx, 0, EAST);

    operator fun inc() = entries[(ordinal + 1) % entries.size]
    operator fun component1() = dx
    operator fun component2() = dy
    operator fun invoke(steps: Int = 1) = dx * steps + dy * steps * 10
}

fun box(): String {
    var heading = Heading.EAST
    var position = 0
    for (steps in 1..3) position += (heading++)(steps)
    val (dx, dy) = Heading.WEST.mirrorOf ?: return "no mirror"
    return if (position == -22 && heading() == 10 && dx > dy) "OK" else "$position $heading"
}
