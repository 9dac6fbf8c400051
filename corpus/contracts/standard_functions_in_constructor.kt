class Header(line: String?) {
    val name: String
    val size: Int

    init {
        require(!line.isNullOrBlank())
        val colon: Int
        line.also { colon = it.indexOf(':') }
        name = with(line) { substring(0, colon) }
        val digits: Any = line.drop(colon + 1)
        check(digits is String)
        size = checkNotNull(digits.toIntOrNull())
    }
}

fun box(): String {
    val sizes = listOf("len:12", " ", "a:b").map { runCatching { Header(it).run { name + size } }.getOrNull() }
    return if (sizes == listOf("len12", null, null)) "OK" else sizes.toString()
}
