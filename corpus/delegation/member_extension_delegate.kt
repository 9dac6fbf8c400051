import kotlin.properties.ReadWriteProperty
import kotlin.reflect.KProperty

class Attached<O, V>(private val initial: (O) -> V) : ReadWriteProperty<O, V> {
    private val values = linkedMapOf<O, V>()
    override fun getValue(thisRef: O, property: KProperty<*>) = values.getOrPut(thisRef) { initial(thisRef) }
    override fun setValue(thisRef: O, property: KProperty<*>, value: V) = values.set(thisRef, value)
}

class Ranking(bonus: Int) {
    private var String.points by Attached { name: String -> name.length + bonus }

    fun play(winner: String, loser: String): Int {
        winner.points += loser.points--
        return winner.points
    }
}

fun box(): String {
    val points = Ranking(1).run { listOf(play("al", "bob"), play("bob", "al")) }
    return if (points == listOf(7, 10)) "OK" else points.toString()
}
