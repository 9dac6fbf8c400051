interface I<A> {
    fun f(x: A): Any
    fun g(): I<A> = TODO()
}
fun interface J<A> : I<A>
fun h(): String {
    val y: (Long) -> String = { "" }
    y.let(::J)
    return ""
}
