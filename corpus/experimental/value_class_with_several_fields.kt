// LANGUAGE: +FullValueClasses
interface Shape {
    val area: Long
}

value class Rectangle(val width: Int, val height: Long = width + 1L) : Shape {
    override val area get() = width * height
    operator fun times(factor: Int) = Rectangle(width * factor, height * factor)
}

fun box(): String {
    var rectangle = Rectangle(2)
    val grow = { rectangle *= 2 }
    grow()
    val shapes = listOf<Shape>(rectangle) + listOf(1).map { Rectangle(it) }
    return if (shapes.sumOf(Shape::area) == 26L && shapes[0] == Rectangle(4, 6)) "OK" else "$shapes"
}
