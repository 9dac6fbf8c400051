class Polygon(vararg val sides: Int) {
    fun scaled(factor: Int = 1, vararg extra: Long) = sides.sum() * factor + extra.sum()
}

fun <T> first(vararg items: T): T = items[0]

fun fromThree(make: (Int, Int, Int) -> Polygon) = make(3, 4, 5)
fun fromNone(make: () -> Polygon) = make()
inline fun measure(polygon: Polygon, by: Polygon.(Int, Long) -> Long) = polygon.by(2, 100L)
fun pick(choose: (String, String) -> String) = choose("l", "r")

fun box(): String {
    val fromArray: (IntArray) -> Polygon = ::Polygon
    val polygons = listOf(fromThree(::Polygon), fromNone(::Polygon), fromArray(intArrayOf(1)))
    val sizes = polygons.map { measure(it, Polygon::scaled) }
    return if (sizes == listOf(124L, 100L, 102L) && pick(::first) == "l") "OK" else sizes.toString()
}
