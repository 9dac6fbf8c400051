// TCE_MUST_COMPILE
// LANGUAGE: +MultiPlatformProjects
// MODULE: common
expect class A { fun f(a: Any = object { override fun toString() = "OK" }): String }
// MODULE: main()()(common)
actual class A { actual fun f(a: Any) = a.toString() }
fun box() = A().f()
