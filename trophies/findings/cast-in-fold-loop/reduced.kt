interface I : Iterable<Nothing> {
    override fun iterator() = TODO()
    companion object {
        operator fun <Nothing> get(vararg x: Nothing) = x.fold<Nothing, I>(A) { y, z ->
            when ("Aa") {
                "Aa" -> y
                else -> TODO()
            } + 0
        }
    }
}
object A : I
class B : I
operator fun I.plus(z: Any?) = B()
fun box(): String {
    I["a", "b"]
    return "OK"
}
