import kotlin.reflect.*

class Envelope<out T>

inline fun <reified T> wrapped(): KType = typeOf<Map<in T, Envelope<T?>>>()

fun KType.depth(): Int = 1 + (arguments.maxOfOrNull { it.type?.depth() ?: 0 } ?: 0)

fun box(): String {
    val type = wrapped<List<*>>()
    val (key, value) = type.arguments
    val content = value.type!!.arguments.single().type!!
    if (key.variance != KVariance.IN) return "variance ${key.variance}"
    if (!content.isMarkedNullable || content.classifier != List::class) return "content"
    return if (type.depth() == 3 && key.type == typeOf<List<*>>()) "OK" else "depth ${type.depth()}"
}
