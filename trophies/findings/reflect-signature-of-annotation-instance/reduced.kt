annotation class A<T>
fun f(x: (A<Int>) -> String) = x(A())
