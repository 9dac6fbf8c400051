inline fun f() {
    val x by lazy { h { "L" } }
    x
}
fun box(): String {
    f()
    return ""
}
inline fun h(crossinline y: () -> String) = object {
    fun k() = object { fun k() = y() }
}.k()
// TCE_NOT_SELF_CHECKING
