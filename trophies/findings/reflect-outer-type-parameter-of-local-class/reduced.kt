fun <T> f() { class A(x: T) }
