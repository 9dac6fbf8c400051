var calls = 0
class A
fun box(): String {
    val a: A? = null
    val isSame = a == arrayOf(A(), A()).minWith { _, _ -> calls++ }
    return if (!isSame && calls == 1) "OK" else "Fail: $calls"
}
