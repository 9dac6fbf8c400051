// TCE_PORTABLE
open class Stop : Exception()
class Halt : Stop()
fun box(): String {
    for (v1 in 1..1) 1..try {
        try { if (1.0 in 1.0..<1.0) break } catch (e: Halt) {}
        TODO()
    } catch (e: Exception) { 1 }
    return "OK"
}
// TCE_NOT_SELF_CHECKING
