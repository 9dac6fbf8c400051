inline fun <reified E : Throwable> f() = A(try {} catch (x: E) {})
class A(y: Unit)
