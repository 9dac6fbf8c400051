fun connect(
    address: String?,
    host: String = address?.substringBefore(':') ?: throw IllegalArgumentException("no host"),
    port: Int = try { address!!.substringAfter(':').toInt() } catch (e: RuntimeException) { 80 },
    scheme: String = when (port) {
        443 -> "https"
        else -> buildString { for (char in "ptth") insert(0, char) }
    },
) = "$scheme $host $port"

fun box(): String {
    val refused = runCatching { connect(null) }.exceptionOrNull()?.message
    val texts = listOf(connect("a:443"), connect("b"), connect(null, "c"), refused)
    return if (texts == listOf("https a 443", "http b 80", "http c 80", "no host")) "OK" else texts.toString()
}
