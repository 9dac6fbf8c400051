class Config(private val values: Map<String, String>) {
    fun port(): Int = (values["port"] ?: return -1).toIntOrNull() ?: return -2

    val host: String
        get() = values["host"]?.ifEmpty { return "empty" } ?: "none"

    fun flags(): List<Char> = buildList {
        values["flags"]?.forEach next@{
            if (it == '-') return@next
            if (it == '.') return@buildList
            add(it)
        }
    }
}

fun box(): String {
    val configs = listOf(mapOf("port" to "x", "host" to ""), mapOf("flags" to "-a-b.c")).map(::Config)
    val text = configs.joinToString { "${it.port()} ${it.host} ${it.flags()}" }
    return if (text == "-2 empty [], -1 none [a, b]") "OK" else text
}
