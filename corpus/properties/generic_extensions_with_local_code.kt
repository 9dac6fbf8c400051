class Trail { var text = "" }

val <T : Comparable<T>> List<T>.peak: T
    get() {
        fun higher(a: T, b: T) = if (a < b) b else a
        return reduce(::higher)
    }

var MutableList<Int>.head: Int?
    get() = firstOrNull()
    set(item) { if (item != null) add(0, item) else clear() }

inline val <reified T> T.twins: Array<T> get() = Array(2) { this }

class Scope(private val trail: Trail) {
    val <T> T.noted: T get() = also { trail.text += it }
}

fun box(): String {
    val trail = Trail()
    val items = mutableListOf(2)
    with(Scope(trail)) { items.head = items.head!!.noted + 3; items.peak.twins.forEach { it.noted } }
    return if (trail.text == "255" && MutableList<Int>::head.get(items) == 5) "OK" else trail.text
}
