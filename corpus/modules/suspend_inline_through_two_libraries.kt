// MODULE: core
// FILE: core.kt
import kotlin.coroutines.*

suspend inline fun <T> resumed(crossinline produce: () -> T): T = suspendCoroutine { it.resume(produce()) }

fun launch(block: suspend () -> Unit) = block.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })

// MODULE: extras(core)
// FILE: extras.kt
enum class Parity { EVEN, ODD }

suspend inline fun Int.byParity(even: () -> String, odd: () -> String = { "odd$this" }) =
    when (resumed { Parity.entries[this % 2] }) {
        Parity.EVEN -> even()
        Parity.ODD -> odd()
    }

// MODULE: main(core, extras)
// FILE: main.kt
fun box(): String {
    var text = ""
    launch { for (n in 1..2) text += n.byParity({ resumed { "even" } }) }
    return if (text == "odd1even") "OK" else text
}
