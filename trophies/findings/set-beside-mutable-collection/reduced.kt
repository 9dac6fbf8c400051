// TCE_MUST_COMPILE
// TCE_PORTABLE
abstract class A : Set<String>, MutableCollection<String>
fun box() = "OK"
