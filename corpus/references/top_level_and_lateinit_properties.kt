import kotlin.reflect.KMutableProperty0

var volume = 3L
lateinit var station: String

fun <T> swapIn(property: KMutableProperty0<T>, value: T, during: () -> String): String {
    val saved = property.get()
    property.set(value)
    try {
        return property.name + ":" + during()
    } finally {
        property.set(saved)
    }
}

fun box(): String {
    ::station.set("jazz")
    val text = swapIn(::volume, 9L) { swapIn(::station, "rock") { "$station@$volume" } }
    return if (text == "volume:station:rock@9" && ::station.isInitialized && volume == 3L) "OK" else text
}
