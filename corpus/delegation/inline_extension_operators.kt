import kotlin.reflect.KProperty

class Slot(var stored: Any?)

inline operator fun <reified T> Slot.getValue(owner: Any?, property: KProperty<*>): T? = stored as? T

inline operator fun <reified T> Slot.setValue(owner: Any?, property: KProperty<*>, value: T?) {
    stored = value ?: property.name
}

operator fun Int.getValue(owner: Nothing?, property: KProperty<*>) = property.name.take(this)

val abbreviation by 4

fun box(): String {
    val slot = Slot(listOf(1))
    var items: List<*>? by slot
    val text: String? by slot
    val before = "$items $text"
    items = null
    val after = "$items $text $abbreviation"
    return if (before == "[1] null" && after == "null items abbr") "OK" else "$before $after"
}
