sealed class Either<out L, out R> {
    data class Left<L>(val error: L) : Either<L, Nothing>()
    data class Right<R>(val value: R) : Either<Nothing, R>()

    inline fun orElse(handle: (L) -> @UnsafeVariance R): R = when (this) {
        is Left -> handle(error)
        is Right -> value
    }
}

fun number(text: String) = text.toLongOrNull()?.let { Either.Right(it) } ?: Either.Left("bad $text")

fun sum(vararg texts: String): Either<String, Long> =
    Either.Right(texts.sumOf { text -> number(text).orElse { return Either.Left(it) } })

fun box(): String {
    val text = "${sum("1", "2")} ${sum("1", "x", "y")}"
    return if (text == "Right(value=3) Left(error=bad x)") "OK" else text
}
