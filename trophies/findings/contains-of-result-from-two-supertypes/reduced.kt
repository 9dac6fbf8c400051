// TCE_PORTABLE
val x = mutableListOf<Any?>()
interface I {
    fun contains(y: Result<String>): Boolean {
        x.add(y)
        return true
    }
}
class A : Collection<Result<String>> by mutableListOf<Result<String>>(Result.success<String>("s")), I {
    override fun contains(y: Result<String>): Boolean {
        x.add(y)
        return true
    }
}
fun box(): String {
    val a = A()
    a.contains(Result.success<String>("s"))
    return if (x == listOf<Any?>(Result.success<String>("s"))) "OK" else "Fail"
}
