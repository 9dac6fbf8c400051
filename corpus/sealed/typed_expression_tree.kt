sealed class Expr<T> {
    abstract fun eval(): T

    class Literal<T>(val value: T) : Expr<T>() {
        override fun eval() = value
    }

    class Less(val left: Expr<Int>, val right: Expr<Int>) : Expr<Boolean>() {
        override fun eval() = left.eval() < right.eval()
    }

    class Choice<T>(val test: Expr<Boolean>, val yes: Expr<out T>, val no: Expr<out T>) : Expr<T>() {
        override fun eval() = (if (test.eval()) yes else no).eval()
    }
}

fun Expr<*>.size(): Int = when (this) {
    is Expr.Literal -> 1
    is Expr.Less -> 1 + left.size() + right.size()
    is Expr.Choice -> 1 + test.size() + yes.size() + no.size()
}

fun box(): String {
    val tree = Expr.Choice(Expr.Less(Expr.Literal(2), Expr.Literal(1)), Expr.Literal(null), Expr.Literal("no"))
    return if (tree.eval() == "no" && tree.size() == 6) "OK" else "${tree.eval()} ${tree.size()}"
}
