// TCE_PORTABLE
class A : Collection<Result<String>> by mutableListOf<Result<String>>(Result.success<String>("s")) {
    override fun contains(element: Result<String>): Boolean = true
}
fun box(): String {
    val a = A()
    a.contains(Result.success<String>("s"))
    return "OK"
}
