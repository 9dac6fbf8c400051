interface I { fun f() = 0 }
@JvmInline value class A(val x: String) : I
