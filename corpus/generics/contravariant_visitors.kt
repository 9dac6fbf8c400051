fun interface Handler<in E, out R> {
    fun handle(event: E): R
}

open class Event(val time: Int)
class Click(time: Int, val button: Char) : Event(time)

fun <E, A, B> Handler<E, A>.zip(other: Handler<E, B>) = Handler<E, Pair<A, B>> { handle(it) to other.handle(it) }

fun <E : Event> dispatch(event: E, vararg handlers: Handler<E, *>) = handlers.map { it.handle(event) }

fun box(): String {
    val anything = Handler<Any?, Boolean> { it != null }
    val timed = Handler(Event::time)
    val results = dispatch(Click(5, 'l'), anything, timed.zip(Handler(Click::button)))
    return if (results.toString() == "[true, (5, l)]") "OK" else results.toString()
}
