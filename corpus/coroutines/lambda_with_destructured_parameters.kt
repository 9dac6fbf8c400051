import kotlin.coroutines.*

@JvmInline
value class Millis(val count: Long)

suspend fun <T> settle(value: T): T = suspendCoroutine { it.resume(value) }

fun box(): String {
    val format: suspend String.(Pair<Int, Millis?>, Millis, Char) -> String = { (count, extra), base, _ ->
        var total = base
        repeat(settle(count)) { total = Millis(total.count + (settle(extra)?.count ?: 1)) }
        this + total.count
    }
    var text = ""
    suspend { "a".format(2 to Millis(10), Millis(1), 'x') + format("b", 3 to null, settle(Millis(0)), 'y') }
        .startCoroutine(Continuation(EmptyCoroutineContext) { text = it.getOrThrow() })
    return if (text == "a21b3") "OK" else text
}
