import kotlin.reflect.KProperty

class History<T>(first: T) {
    val values = mutableListOf(first)
    operator fun getValue(owner: Any?, property: KProperty<*>): T = values.last()
    operator fun setValue(owner: Any?, property: KProperty<*>, value: T) {
        values.add(value)
    }
}

fun box(): String {
    val history = History(1)
    var level by history
    val raise = { by: Int -> level *= by }
    val snapshot by lazy { level++ }
    raise(5)
    val seen = snapshot + snapshot
    --level
    return if (seen == 10 && history.values == listOf(1, 5, 6, 5)) "OK" else "$seen ${history.values}"
}
