fun interface I { fun f(): Int }
enum class A(x: Int) : I by { 0 } { T(2) { override fun f() = 0 } }
