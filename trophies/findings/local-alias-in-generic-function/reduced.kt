// TCE_MUST_COMPILE
// LANGUAGE: +LocalTypeAliases
class Cell<V>(val item: V)
fun <T> f(): Int {
    typealias Alias<V> = Cell<V>
    return Alias<Int>(1).item
}
fun box() = "OK"
