open class Level(val depth: Int)
class Deeper(depth: Int) : Level(depth) {
    val mark get() = "d$depth"
}

operator fun Level?.inc(): Deeper = Deeper((this?.depth ?: 0) + 1)

object Dungeon {
    var level: Level? = null
    val rooms = arrayOf<Level?>(null, Level(5))
}

fun box(): String {
    var local: Level? = null
    val before = local++
    val mark = (++local).mark
    Dungeon.level++
    for (i in Dungeon.rooms.indices) ++Dungeon.rooms[i]
    val text = "${before?.depth} $mark ${Dungeon.level?.depth} ${Dungeon.rooms.map { it?.depth }}"
    return if (text == "null d2 1 [1, 6]") "OK" else text
}
