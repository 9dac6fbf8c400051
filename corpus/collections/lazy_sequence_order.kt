fun box(): String {
    val log = StringBuilder()
    val windows = generateSequence(1) { it + 1 }
        .onEach(log::append)
        .filterNot { it % 3 == 0 }
        .flatMapIndexed { index, value -> List(index % 2 + 1) { value } }
        .windowed(size = 2, step = 2) { (a, b) -> a * b }
        .takeWhile { it < 20 }

    log.append(':')
    val products = windows.toList()
    if (products != listOf(2, 8)) return "products $products"

    return if (log.toString() == ":12345") "OK" else log.toString()
}
