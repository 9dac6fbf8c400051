// TCE_MUST_COMPILE
inline fun leave(block: () -> Nothing): Nothing = block()
fun call(block: () -> String) = block()
fun box(): String {
    var result: String
    while (true) { result = "OK"; leave { break } }
    return call { result }
}
