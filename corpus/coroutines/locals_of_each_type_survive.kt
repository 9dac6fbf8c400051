import kotlin.coroutines.*

class Gate {
    var waiter: Continuation<Unit>? = null
    suspend fun pause() = suspendCoroutine { waiter = it }
    fun open() = waiter.also { waiter = null }?.resume(Unit) != null
}

suspend fun Gate.work(byte: Byte, flag: Boolean): String {
    val long = byte * 3_000_000_000L
    var letter = 'a'
    val nothing = null
    val double = 2.5
    pause()
    val array = shortArrayOf(byte.toShort(), pause().let { 9 })
    letter += array[1].toInt()
    return "$long $letter $nothing ${(double * 2).toInt()} ${pause().let { !flag }}"
}

fun box(): String {
    val gate = Gate()
    var text = ""
    suspend { gate.work(2, true) }.startCoroutine(Continuation(EmptyCoroutineContext) { text = it.getOrThrow() })
    while (gate.open()) text += "."
    return if (text == "6000000000 j null 5 false.") "OK" else text
}
