// TCE_PORTABLE
class Keeper(item: Any) {
    operator fun getValue(owner: Any?, property: Any) = 0
    operator fun setValue(owner: Any?, property: Any, new: Any) {}
}
suspend fun f1() = 1
suspend fun f5() {
    var v9 by Keeper(try {} finally {})
    f1()
    v9
}
