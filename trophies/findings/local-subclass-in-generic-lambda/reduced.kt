fun <R> List<Int>.f(x: (Int) -> R) = map {
    fun g() {
        open class A
        class B : A()
        x
    }
}
