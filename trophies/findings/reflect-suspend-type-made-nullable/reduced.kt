// TCE_PORTABLE
fun f(x: suspend () -> Any) = null
