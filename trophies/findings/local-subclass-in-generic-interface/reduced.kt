interface I<T> {
    fun f() {
        open class A
        object : A() {}
    }
}
