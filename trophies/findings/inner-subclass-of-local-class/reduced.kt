fun f() {
    class A {
        open inner class B
        inner class C : B()
    }
    g { A().C() }
}
fun g(x: () -> Any) = 0
