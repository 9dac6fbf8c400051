@JvmInline private value class A(val x: Long)
