interface I<T>
fun <T> f() = object : I<T> {}
