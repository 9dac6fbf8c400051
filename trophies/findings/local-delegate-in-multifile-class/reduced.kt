// TARGET_BACKEND: JVM
@file:JvmName("a")
@file:JvmMultifileClass
package tools
inline fun f() {
    val x by A()
    x
}
class A
operator fun A.getValue(y: Any?, z: Any) = 0
// FILE: main.kt
import tools.*
fun box(): String {
    f()
    return "OK"
}
// TCE_NOT_SELF_CHECKING
