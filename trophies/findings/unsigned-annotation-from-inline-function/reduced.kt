// MODULE: lib
annotation class A(val x: UInt = 1u)
inline fun f() = A()
// MODULE: main(lib)(lib)
fun g(): String {
    f()
    return "OK"
}
