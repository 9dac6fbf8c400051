import kotlin.reflect.KCallable
import kotlin.reflect.KFunction2
import kotlin.reflect.KProperty1

class Planet(val mass: Int) {
    fun `pull on`(other: Planet) = mass * other.mass
}

val Planet.isHeavy get() = mass > 5

fun <R> column(property: KProperty1<Planet, R>, rows: List<Planet>) = property.name + rows.map(property)

fun box(): String {
    fun local() = Planet(2)
    val pull: KFunction2<Planet, Planet, Int> = Planet::`pull on`
    val callables: List<KCallable<*>> = listOf(pull, ::local, String::length)
    val text = callables.joinToString { it.name } + " " + column(Planet::isHeavy, listOf(local(), Planet(pull(local(), Planet(3)))))
    return if (text == "pull on, local, length isHeavy[false, true]") "OK" else text
}
