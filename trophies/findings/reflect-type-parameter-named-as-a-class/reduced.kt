fun <Int> f(vararg x: Int) = object { fun g() = x }
