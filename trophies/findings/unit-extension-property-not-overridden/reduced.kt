// TCE_PORTABLE
val x = mutableListOf<Any?>()
interface I<U> { val U.p: Unit get() { x.add("I"); return Unit } }
class A : I<String> { override val String.p: Unit get() { x.add("A"); return Unit } }
fun box(): String {
    val a: I<String> = A()
    with(a) { "s".p }
    return if (x == listOf<Any?>("A")) "OK" else "Fail"
}
