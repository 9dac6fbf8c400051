abstract class Codec<T> {
    abstract fun decode(text: String): T
}

class Flag : Codec<Boolean>() {
    override fun decode(text: String) = text == "on"
}

sealed interface State
object Open : State
object Shut : State

class Valve<S : State>(val turns: Int = 0)

fun Valve<Shut>.open() = Valve<Open>(turns + 1)
fun Valve<Open>.shut() = Valve<Shut>(turns + 1)

fun <C : Codec<T>, T> read(codec: C, text: String): T = codec.decode(text)

fun box(): String {
    val valve: Valve<*> = if (read<Flag, _>(Flag(), "on")) Valve<Shut>().open().shut() else Valve<Open>()
    return if (valve.turns == 2) "OK" else "turns ${valve.turns}"
}
