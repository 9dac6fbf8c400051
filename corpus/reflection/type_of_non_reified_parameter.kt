import kotlin.reflect.*

class Repository<K : Comparable<String>, out V> {
    fun keys(): KType = typeOf<List<K>>()
    fun values(): KType = typeOf<Array<out V?>>()
}

fun KType.parameter() = arguments.single().type?.classifier as KTypeParameter

fun box(): String {
    val repository = Repository<String, Int>()
    val key = repository.keys().parameter()
    val value = repository.values().parameter()
    if (key.upperBounds.single().classifier != Comparable::class) return "bound"
    val text = "${key.name} ${key.variance} ${value.name} ${value.variance} ${value.isReified}"
    return if (text == "K INVARIANT V OUT false") "OK" else text
}
