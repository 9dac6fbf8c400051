interface I { fun f(x: Int = 0): String }
open class A { fun f(x: Int) = "" }
inline fun g() = object : A(), I {}.f()
