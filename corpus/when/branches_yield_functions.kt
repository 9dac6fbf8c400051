fun negate(value: Int) = -value

class Offset(val by: Int) {
    fun shift(value: Int) = value + by
}

fun choose(name: String): (Int) -> Int = when {
    name == "neg" -> ::negate
    name.startsWith("+") -> Offset(name.length)::shift
    name == "sq" -> { value -> value * value }
    name.isEmpty() -> fun(value: Int) = value
    else -> { { name.length } }
}

fun box(): String {
    val trail = listOf("+++", "sq", "", "neg", "reset").runningFold(1) { value, name -> choose(name)(value) }
    return if (trail == listOf(1, 4, 16, 16, -16, 5)) "OK" else trail.toString()
}
