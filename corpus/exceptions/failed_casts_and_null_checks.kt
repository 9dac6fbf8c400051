open class Shape
class Circle(val radius: Int) : Shape()

inline fun outcome(action: () -> Any?): String = try {
    action().toString()
} catch (e: ClassCastException) {
    "cast"
} catch (e: NullPointerException) {
    "null"
}

fun box(): String {
    val shapes = listOf(Circle(2), Shape(), null)
    val text = shapes.joinToString(" ") { shape ->
        outcome { (shape as Circle?)!!.radius } + "/" + outcome { (shape as? Circle)?.radius ?: 0 }
    }
    return if (text == "2/2 cast/0 null/0") "OK" else text
}
