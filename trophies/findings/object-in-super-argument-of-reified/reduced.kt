// TARGET_BACKEND: JVM
inline fun <reified T : Any> f() = object : A((object {
    @JvmField @Volatile var x: B<String> = B<String>("" + T::class.javaPrimitiveType)
}::x.get().z)) {}
fun box(): String {
    f<Long>()
    return "OK"
}
open class A(var y: String)
open class B<V>(var z: V) {
    fun g(): V = z
    fun h(a: Int = 0, vararg b: Long): V = if (a + b.size == 0) z else throw Error()
}
