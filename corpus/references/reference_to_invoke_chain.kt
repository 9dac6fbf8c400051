class Adder(private val base: Int) {
    operator fun invoke(value: Int = 1) = Adder(base + value)
    fun result() = base
}

infix fun <A, B, C> ((A) -> B).then(next: (B) -> C): (A) -> C = { next(this(it)) }

fun box(): String {
    val start = Adder(1)()(5)
    val viaReference = start::invoke::invoke
    val pipeline = String::length then viaReference then Adder::result then Int::toString
    val block: Int.(Int) -> Int = Int::minus
    val curried = block::invoke
    val text = pipeline("abc") + " " + curried(9, 2)
    return if (text == "10 7") "OK" else text
}
