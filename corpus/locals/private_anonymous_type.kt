class Stopwatch {
    private val state = object {
        var ticks = 0
        val laps = mutableListOf<Int>()
        operator fun plusAssign(count: Int) {
            ticks += count
        }
    }

    private fun <T> labelled(value: T) = object {
        val label = "lap${state.laps.size}"
        val content = value
    }

    fun lap(ticks: Int): String {
        state += ticks
        state.laps += state.ticks
        return labelled(state).run { label + "=" + content.ticks }
    }
}

fun box(): String {
    val text = Stopwatch().run { lap(3) + " " + lap(4) }
    return if (text == "lap1=3 lap2=7") "OK" else text
}
