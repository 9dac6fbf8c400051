// MODULE: common
// FILE: common.kt
expect fun <T> List<T>.f(x: Int = (when {
    else -> { val y: Int by object { operator fun getValue(z: Any?, a: Any?): Int = 0 }; 0 }
})): String
expect var b: Int
// MODULE: main()()(common)
// FILE: main.kt
actual fun <T> List<T>.f(x: Int) = ""
actual var b = 0
