sealed interface Step<out S, out R>
class Again<S>(val state: S) : Step<S, Nothing>
class Finished<R>(val result: R) : Step<Nothing, R>

tailrec fun <S, R> iterate(state: S, advance: S.() -> Step<S, R>): R = when (val step = state.advance()) {
    is Again -> iterate(step.state, advance)
    is Finished -> step.result
}

fun box(): String {
    val binary = iterate(11 to "") {
        val (number, digits) = this
        if (number == 0) Finished(digits) else Again(number / 2 to "${number % 2}$digits")
    }
    return if (binary == "1011") "OK" else binary
}
