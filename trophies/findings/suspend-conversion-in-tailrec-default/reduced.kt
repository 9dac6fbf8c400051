tailrec fun f(x: () -> String = { h(g()) }): String = f()
fun g() = { "" }
fun h(y: suspend () -> String) = "OK"
