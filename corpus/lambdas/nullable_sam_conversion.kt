fun interface Listener {
    fun changed(old: Int, new: Int)
}

class Slider(private val listener: Listener? = null, private val audit: Listener = Listener { _, _ -> }) {
    var position = 0
        set(value) {
            listOfNotNull(listener, audit).forEach { it.changed(field, value) }
            field = value
        }
}

fun box(): String {
    var log = ""
    val callbacks = listOf<((Int, Int) -> Unit)?>(null, { old, new -> log += "$old>$new " })
    for (callback in callbacks) Slider(callback).position = 1
    Slider(audit = callbacks[1] ?: return "missing").apply { position = 2 }.position *= 3
    return if (log == "0>1 0>2 2>6 ") "OK" else log
}
