import kotlin.contracts.*
fun f(x: Any) = 0
fun box(): String {
    f((when {
        else -> {
            val y: MutableList<String>
            g { y = mutableListOf<String>() }
            y
        }
    }))
    try { TODO().use { TODO().use { TODO() } } } catch (e: UnsupportedOperationException) {}
    return ""
}
@OptIn(ExperimentalContracts::class) inline fun g(z: () -> Unit) {
    contract { callsInPlace(z, InvocationKind.EXACTLY_ONCE) }
    z()
}
// TCE_MUST_COMPILE
// TCE_NOT_SELF_CHECKING
