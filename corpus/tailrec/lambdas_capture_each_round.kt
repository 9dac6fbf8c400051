tailrec fun <R> factorial(n: Int, trail: () -> String = { "n$n" }, finish: (Long, String) -> R): R {
    if (n <= 1) return finish(1, trail())
    return factorial(n - 1) { product, text -> finish(product * n, text + trail()) }
}

tailrec fun countDown(n: Int, readers: List<() -> Int> = emptyList()): List<() -> Int> {
    fun current() = n
    return if (n == 0) readers else countDown(n - 1, readers + ::current)
}

fun box(): String {
    val text = factorial(4) { product, trail -> "$product $trail" }
    val values = countDown(3).map { it() }
    return if (text == "24 n1n2n3n4" && values == listOf(3, 2, 1)) "OK" else "$text $values"
}
