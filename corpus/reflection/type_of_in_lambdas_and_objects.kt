import kotlin.reflect.KType
import kotlin.reflect.typeOf

@JvmInline
value class Key<T>(val name: String)

typealias Handler<T> = (T) -> Unit

abstract class Token {
    abstract val type: KType
}

inline fun <reified T> token() = object : Token() {
    override val type = { typeOf<Key<T>?>() }()
}

inline fun <reified T> handlerToken() = token<Handler<T>>()

fun box(): String {
    val type = handlerToken<UInt>().type
    if (type != typeOf<Key<(UInt) -> Unit>?>()) return "not equal"
    return if (type != handlerToken<Int>().type && type.isMarkedNullable) "OK" else "too equal"
}
