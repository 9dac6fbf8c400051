// TCE_MUST_COMPILE
fun read(): String = ""
fun box(): String {
    do {} while (try { read() } catch (e: Exception) { e.message } == null)
    return "OK"
}
