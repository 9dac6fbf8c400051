annotation class A(val x: UShort)
