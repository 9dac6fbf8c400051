sealed class Signal : Throwable() {
    object Stop : Signal()
    class Skip(val count: Int) : Signal()
}

fun <E : Throwable> raise(error: E?, otherwise: () -> E): Nothing = throw error ?: otherwise()

fun box(): String {
    var position = 0
    var visited = ""
    while (position < 20) {
        try {
            visited += position
            raise(Signal.Stop.takeIf { position > 5 }) { Signal.Skip(position + 1) }
        } catch (signal: Signal) {
            position += when (signal) {
                Signal.Stop -> break
                is Signal.Skip -> signal.count
            }
        }
    }
    return if (visited == "0137") "OK" else visited
}
