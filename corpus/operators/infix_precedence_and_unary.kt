data class Vector(val x: Int, val y: Int) {
    operator fun unaryMinus() = Vector(-x, -y)
    operator fun unaryPlus() = Vector(maxOf(x, -x), maxOf(y, -y))
    operator fun not() = Vector(y, x)
    operator fun plus(other: Vector) = Vector(x + other.x, y + other.y)
    operator fun div(by: Int) = Vector(x / by, y / by)
    infix fun dot(other: Vector) = x * other.x + y * other.y
}

operator fun Int.times(vector: Vector) = Vector(this * vector.x, this * vector.y)

fun box(): String {
    val v = Vector(1, -2)
    val product = -v + 4 * !v / 2 dot +v
    val chained = 1 shl 2 + 1 or 1 to (v dot v in 1..5)
    return if (product == 3 && chained == 9 to true) "OK" else "$product $chained"
}
