// MODULE: lib
// FILE: lib.kt
@JvmInline
value class Level(val number: UInt = 1u)

annotation class Since(val version: Int = 3)

abstract class Game<T> {
    abstract fun start(level: Level = Level(), players: List<T> = emptyList()): Level?
    open var best: Level = Level(0u)
        protected set
}

// MODULE: main(lib)
// FILE: main.kt
class Chess : Game<Char>() {
    override fun start(level: Level, players: List<Char>) = Level(level.number + players.size.toUInt()).also { best = it }
}

fun box(): String {
    val game: Game<Char> = Chess()
    val levels = listOf(game.start(), game.start(Level(5u), listOf('w', 'b')), game.best)
    return if (levels.map { it?.number } == listOf(1u, 7u, 7u) && Since().version == 3) "OK" else "$levels"
}
