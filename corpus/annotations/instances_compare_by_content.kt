import kotlin.reflect.KClass

enum class Level { LOW, HIGH }

annotation class Limit(val value: Int = 10)

annotation class Route(
    val path: String,
    val limits: Array<Limit> = [Limit(), Limit(2)],
    val codes: IntArray = [200],
    val level: Level = Level.LOW,
    val handler: KClass<*> = Any::class,
)

@Route("/home", level = Level.HIGH)
fun home() = Route("/home")

fun box(): String {
    val explicit = Route("/home", arrayOf(Limit(10), Limit(2)), intArrayOf(200))
    if (home() != explicit) return "equal annotations differ"
    if (home() == Route("/home", level = Level.HIGH)) return "different annotations are equal"
    return if (explicit.limits.sumOf(Limit::value) == 12) "OK" else "limits"
}
