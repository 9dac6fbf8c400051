fun f() = iterator { A(B({})).x++; yield(0) }
class A<V>(var x: V)
class B(y: Any) { operator fun inc() = B(0) }
