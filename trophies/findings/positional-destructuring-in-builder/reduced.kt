class A { fun f(x: (List<String>) -> Any) {} }
fun g(y: A.() -> Unit) = null
fun box(): String {
    g { f { z -> buildMap { Pair<Long, List<String>?>(0L, put(0, z)).let { [_, a] -> a } } } }
    return ""
}
// LANGUAGE: +NameBasedDestructuring
// TCE_MUST_COMPILE
// TCE_NOT_SELF_CHECKING
