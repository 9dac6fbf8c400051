class A {
    fun isReady() = this::name.isInitialized
    lateinit var name: String
}
fun box(): String = if (runCatching { A().name }.isFailure) "OK" else "Fail"
