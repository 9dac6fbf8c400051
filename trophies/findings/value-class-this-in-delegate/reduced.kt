@JvmInline value class A(val x: String) {
    fun f(): Any = object { val y by lazy { this@A } }
}
