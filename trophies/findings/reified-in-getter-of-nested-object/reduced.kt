import kotlin.reflect.KType
import kotlin.reflect.typeOf
@JvmInline value class A<T>(val x: String)
typealias B<T> = (T) -> Unit
abstract class C { abstract val y: KType }
inline fun <reified T> f() = object : C() {
    override val y = (object {
        private val z: KType get() = ({ typeOf<A<T>?>() }())
        val a: () -> KType = { z }
    }.a())
}
inline fun g() = f<B<UInt>>()
fun box(): String {
    val y = g().y
    return if (y.isMarkedNullable) "OK" else "too equal"
}
