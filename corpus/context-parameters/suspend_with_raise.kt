import kotlin.coroutines.*

class Raised(val reason: String) : Exception()

class Raise<E>(private val render: (E) -> String) {
    fun raise(error: E): Nothing = throw Raised(render(error))
}

context(errors: Raise<Int>)
suspend fun halve(value: Int): Int = if (value % 2 == 0) suspendCoroutine { it.resume(value / 2) } else errors.raise(value)

suspend fun <E> recovering(block: suspend context(Raise<E>) () -> Int): String = try {
    block(Raise { "bad $it" }).toString()
} catch (e: Raised) {
    e.reason
}

fun box(): String {
    var text = ""
    suspend { listOf(8, 6).map { start -> recovering<Int> { halve(halve(start)) } } }
        .startCoroutine(Continuation(EmptyCoroutineContext) { text = it.getOrThrow().toString() })
    return if (text == "[2, bad 3]") "OK" else text
}
