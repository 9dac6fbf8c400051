// TCE_MUST_COMPILE
fun f(p: Pair<Int, Int>, sum: Int = if (p.first < 0) 0 else { val (a, b) = p; a + b }) = sum
fun box() = "OK"
