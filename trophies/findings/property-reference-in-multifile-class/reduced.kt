// TARGET_BACKEND: JVM
@file:JvmName("a")
@file:JvmMultifileClass
package tools
inline fun f() = A()::x
class A
var A.x
    get() = 0
    set(y) {}
// FILE: main.kt
import tools.*
fun box(): String {
    f()
    return "OK"
}
