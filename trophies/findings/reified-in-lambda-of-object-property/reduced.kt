import kotlin.reflect.KType
import kotlin.reflect.typeOf
class A<T>(val x: String)
typealias B<T> = (T) -> Unit
abstract class C { abstract val y: KType }
inline fun <reified T> f() = object : C() { override val y = h({ typeOf<A<T>?>() }, ::D).z() }
inline fun g() = f<B<UInt>>()
fun box(): String {
    val y = g().y
    return if (y.isMarkedNullable) "OK" else "Fail"
}
open class D<V>(var z: V)
inline fun <V, W> h(a: V, b: (V) -> W) = b(a)
