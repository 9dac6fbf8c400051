import kotlin.properties.PropertyDelegateProvider
import kotlin.properties.ReadOnlyProperty

class Options(private val given: List<String>) {
    val known = mutableListOf<String>()

    fun <T> option(parse: (String?) -> T) = PropertyDelegateProvider { _: Any?, property ->
        known += property.name
        val value = parse(given.find { it.startsWith(property.name) }?.substringAfter('='))
        ReadOnlyProperty<Any?, T> { _, _ -> value }
    }
}

fun box(): String {
    val options = Options(listOf("jobs=4"))
    val jobs by options.option { it?.toInt() ?: 1 }
    val seed by options.option(String?::orEmpty)
    val text = "${jobs + 1}[$seed]${options.known}"
    return if (text == "5[][jobs, seed]") "OK" else text
}
