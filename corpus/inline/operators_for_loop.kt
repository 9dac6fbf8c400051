class Countdown(var left: Int)

@Suppress("NOTHING_TO_INLINE")
inline operator fun Countdown.hasNext() = left > 0

@Suppress("NOTHING_TO_INLINE")
inline operator fun Countdown.next() = left--

inline operator fun (() -> Int).iterator() = Countdown(this())

inline operator fun Countdown.plusAssign(extra: () -> Int) {
    left += extra()
}

fun box(): String {
    val countdown = Countdown(1)
    countdown += { countdown.left + 1 }
    var text = ""
    for (tick in countdown::left) text += tick
    return if (text == "321" && countdown.left == 3) "OK" else text
}
