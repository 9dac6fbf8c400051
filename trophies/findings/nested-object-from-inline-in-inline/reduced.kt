class A(val x: (String) -> Pair<Any?, String>?) {
    inline fun map(crossinline y: (Any) -> Any?) = A { y(k { 0 }) to "" }
}
infix fun A.g(z: Any) = x
fun box(): String {
    listOf("yes").map(A { 'y' to "" }.map {} g {})
    return "OK"
}
inline fun k(crossinline a: () -> Int) = object { fun m() = object { fun m() = a() } }.m()
