inline fun <T> measured(log: StringBuilder, block: (Int) -> T): T {
    val limit by lazy { log.append("L").length }
    log.append("(")
    return block(limit + limit).also { log.append(")") }
}

fun box(): String {
    val log = StringBuilder()
    val result = measured(log) { outer ->
        val square by lazy(LazyThreadSafetyMode.NONE) { measured(log) { inner -> inner * outer } }
        val reader = object {
            fun read() = square + 1
        }
        reader.read() + square
    }
    return if (result == 65 && log.toString() == "(L(L))") "OK" else "$result $log"
}
