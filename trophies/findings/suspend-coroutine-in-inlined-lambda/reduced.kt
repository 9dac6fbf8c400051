import kotlin.coroutines.*
suspend inline fun f(): String = run { suspendCoroutine {} }
suspend fun g() = f()
