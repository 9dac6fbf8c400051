// LANGUAGE: +MultiPlatformProjects
// MODULE: common
// FILE: common.kt
expect fun <T> List<T>.f(x: String = "-", y: Int = (when {
    else -> { class A : I<Int> by (I<Int> { size - 1 }); A().g() }
})): String
expect var z: Int
fun interface I<out V> { fun g(): V }
// MODULE: main()()(common)
// FILE: main.kt
actual fun <T> List<T>.f(x: String, y: Int) = ""
actual var z = 0
