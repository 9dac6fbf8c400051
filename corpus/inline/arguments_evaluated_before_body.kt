inline fun combine(first: Int, second: Int = first, vararg rest: Int, body: (Int) -> Int): Int =
    body(second) * 100 + body(first) * 10 + rest.sum()

fun box(): String {
    var counter = 1
    val swapped = combine(second = counter++, first = counter++) {
        counter += 10
        it
    }
    val shared = combine(counter - 20, rest = intArrayOf(counter++ - 22)) { value ->
        combine(value, 0) { it } / 10
    }
    val text = "$swapped $shared $counter"
    return if (text == "120 331 24") "OK" else text
}
