typealias Names<T> = List<T>

fun interface Step {
    fun next(from: Int): Int
}

sealed interface Shape<out T : Any> {
    val tag: T?
}

enum class Side { LEFT, RIGHT }

@JvmInline
value class Metres(val length: Int)

data class Square(val side: Int = 1) : Shape<String> {
    override val tag: String? get() = null
}

abstract class Frame<in A>(protected var width: Int) {
    lateinit var label: String

    abstract fun hold(item: A)

    open operator fun plus(other: Int) = width + other

    inner class Corner {
        fun reach() = width
    }

    companion object {
        const val LIMIT = 4
    }
}

inline fun <reified T> Any.pick(crossinline first: () -> T, noinline second: () -> T, vararg rest: Int): T =
    if (this is T) this else if (rest.isEmpty()) first() else second()

inline fun <reified R> R.again(): R = 0.pick<R>({ this }, { this })

infix fun Int.by(step: Step) = step.next(this)

tailrec fun down(from: Int): Int = if (from == 0) 0 else down(from - 1)

suspend fun pause() = Frame.LIMIT

suspend fun resume() = pause()

fun Any.size() = if (this is String) length else 0

fun measure(shape: Shape<*>, side: Side, name: String?): Long {
    lateinit var later: String
    later = "text"
    var total: Long = 1 + 2
    val names: Names<String> = listOf(later)
    val twice = { it: Int -> it * 2 }
    if (shape is Square) total += shape.side by Step(twice)
    if (!name.isNullOrEmpty()) total += name.length by twice
    names.forEach each@{ if (it.isEmpty()) return@each }
    with(later) { total += length }
    total += later.pick(first = { 1 }, second = { 2 })
    return when (side) {
        Side.LEFT -> total
        Side.RIGHT -> Metres(3).length.toLong()
    }
}
