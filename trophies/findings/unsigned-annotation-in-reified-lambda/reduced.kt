inline fun <reified T> Array<Array<T>>.f() = { if (A().x == 1u) this else TODO() }
fun g(): String {
    arrayOf(arrayOf(9L)).f()
    return "OK"
}
annotation class A(val x: UInt = 1u)
