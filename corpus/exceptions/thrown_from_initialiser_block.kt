open class Resource(val log: StringBuilder, name: String) {
    init {
        log.append(name)
    }
}

class Connection(log: StringBuilder, port: Int) : Resource(log, "r") {
    val address: String

    init {
        address = try {
            check(port > 0)
            "p$port"
        } finally {
            log.append("f")
        }
        log.append(address)
    }
}

fun box(): String {
    val log = StringBuilder()
    val opened = listOf(0, 8).mapNotNull { runCatching { Connection(log, it) }.getOrNull() }
    return if (opened.size == 1 && log.toString() == "rfrfp8") "OK" else log.toString()
}
