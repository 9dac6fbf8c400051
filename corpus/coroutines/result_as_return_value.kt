import kotlin.coroutines.*

abstract class Loader<T> {
    abstract suspend fun load(key: String): T
}

class Numbers : Loader<Result<Int>>() {
    override suspend fun load(key: String): Result<Int> = runCatching { key.toInt() }
}

suspend fun <T> Loader<T>.loadAll(vararg keys: String): List<T> = keys.map { load(it) }

fun box(): String {
    var text = ""
    suspend {
        val direct = Numbers().load("5").getOrDefault(0)
        Numbers().loadAll("1", "x").map { it.getOrElse { direct } }
    }.startCoroutine(Continuation(EmptyCoroutineContext) { text = it.getOrThrow().toString() })
    return if (text == "[1, 5]") "OK" else text
}
