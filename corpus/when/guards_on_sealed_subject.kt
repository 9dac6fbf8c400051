sealed class Event {
    data class Key(val code: Char, val shift: Boolean = false) : Event()
    data class Scroll(val lines: Int) : Event()
    data object Close : Event()
}

fun handle(events: Iterator<Event>, locked: Boolean): String = when (val event = events.next()) {
    is Event.Key if event.shift -> event.code.uppercase()
    is Event.Key -> event.code.toString()
    is Event.Scroll if event.lines < 0 || locked -> "up"
    is Event.Scroll -> "down${event.lines}"
    Event.Close -> "$event"
}

fun box(): String {
    val events = listOf(Event.Key('a', true), Event.Key('b'), Event.Scroll(2), Event.Scroll(2), Event.Close)
    val source = events.iterator()
    val text = events.indices.joinToString(" ") { handle(source, locked = it == 3) }
    return if (text == "A b down2 up Close") "OK" else text
}
