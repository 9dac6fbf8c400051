fun box(): String {
    g(0)
    return "OK"
}
fun <V : Int> g(x: V, y: (V) -> Int = { 0 }) = 0
