// TCE_PORTABLE
interface I<T> { fun f(): T }
interface J : I<Result<String>>
@JvmInline value class A(val x: String) : J { override fun f(): Result<String> = Result.success<String>("s") }
fun box(): String {
    val a: I<Result<String>> = A("s")
    val result: Any? = a.f()
    return if (result == Result.success<String>("s")) "OK" else "Fail"
}
