annotation class A { companion object }
// FILE: part_3.kt
fun f(): String {
    A()
    return "OK"
}
