fun <A, B, R> (A.(B) -> R).curried(): (A) -> (B) -> R = { a -> { b -> this(a, b) } }

fun <A, B, R> ((A, B) -> R).flipped(): B.(A) -> R = { invoke(it, this) }

fun <T> fix(step: ((T) -> T) -> (T) -> T): (T) -> T = { step(fix(step))(it) }

fun box(): String {
    val repeat: String.(Int) -> String = { count -> this.repeat(count) }
    val thrice = repeat.flipped().curried()(3)
    val triangle = fix<Long> { self -> { n -> if (n == 0L) 0L else n + self(n - 1) } }
    val optional: ((String) -> String)? = thrice.takeIf { triangle(4) == 10L }

    val text = optional?.invoke("ab") + 2.(repeat.flipped())("c")
    return if (text == "abababcc") "OK" else text
}
