suspend fun f(): String { A(try { return "" } finally { g() }) }
suspend fun g() {}
class A(x: Any)
