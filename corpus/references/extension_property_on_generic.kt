import kotlin.reflect.KMutableProperty1

var <T> MutableList<T>.head: T
    get() = this[0]
    set(value) {
        this[0] = value
    }

fun <O, V> O.update(property: KMutableProperty1<O, V>, change: (V) -> V): String {
    property.set(this, change(property(this)))
    return property.name
}

fun box(): String {
    val numbers = mutableListOf(3, 4)
    val name = numbers.update(MutableList<Int>::head, Int::unaryMinus)
    val bound = numbers::head
    bound.set(bound() * 2)
    return if (name == "head" && numbers == listOf(-6, 4)) "OK" else "$name $numbers"
}
