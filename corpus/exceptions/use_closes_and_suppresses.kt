class Handle(private val name: String, private val log: MutableList<String>) : AutoCloseable {
    override fun close() {
        log += name
        check(name != "bad") { "close" }
    }
}

fun read(log: MutableList<String>): Int {
    Handle("a", log).use { (null as Handle?).use { return log.size } }
}

fun box(): String {
    val log = mutableListOf<String>()
    val size = read(log)
    try {
        AutoCloseable { log += "outer" }.use { Handle("bad", log).use { throw UnsupportedOperationException("body") } }
    } catch (e: UnsupportedOperationException) {
        log += "${e.message}+${e.suppressedExceptions.single().message}"
    }
    return if (size == 0 && log == listOf("a", "bad", "outer", "body+close")) "OK" else log.toString()
}
