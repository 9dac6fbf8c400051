interface Logger {
    fun log(message: String)
}

class Worker(private val name: String) {
    context(logger: Logger, level: Int)
    fun String.prefixed(): Logger = object : Logger {
        override fun log(message: String) = logger.log("$name/${this@prefixed}/$level:$message")
    }

    context(logger: Logger)
    fun start() = context(2) { "boot".prefixed() }.log("up")
}

class Memory(var last: String = "") : Logger {
    override fun log(message: String) = ::last.set(message)
}

fun box(): String {
    val memory = Memory().apply { Worker("w").start() }
    return if (memory.last == "w/boot/2:up") "OK" else memory.last
}
