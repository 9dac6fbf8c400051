class Button(val onClick: Any?)

fun arity(candidate: Any?): Int = when (candidate) {
    is Function0<*> -> candidate().toString().length * 10
    is Function1<*, *> -> 1
    is Function<*> -> 2
    else -> -1
}

fun add(a: Int, b: Int) = a + b

fun box(): String {
    val buttons = listOf(Button { "four" }, Button { x: Int -> x }, Button(::add), Button("abc"::length), Button("text"))
    val arities = buttons.map { arity(it.onClick) }
    return if (arities == listOf(40, 1, 2, 10, -1) && add(1, 2) == 3) "OK" else arities.toString()
}
