import kotlin.coroutines.*

@JvmInline
value class Token(val text: String)

interface Issuer<T> {
    suspend fun issue(id: Int = 1): T
}

class SlowIssuer : Issuer<Token> {
    var pending: Continuation<Token>? = null
    override suspend fun issue(id: Int): Token =
        if (id == 1) Token("first") else suspendCoroutine { pending = it }
}

fun box(): String {
    val issuer = SlowIssuer()
    val generic: Issuer<Token> = issuer
    var text = ""
    suspend { generic.issue().text + issuer.issue(2).text }
        .startCoroutine(Continuation(EmptyCoroutineContext) { text = it.getOrThrow() })
    issuer.pending?.resume(Token("second"))
    return if (text == "firstsecond") "OK" else text
}
