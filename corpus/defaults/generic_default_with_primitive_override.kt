abstract class Accumulator<T>(private val zero: T) {
    abstract fun add(left: T = zero, right: T = left): T
}

class Longs : Accumulator<Long>(4L) {
    override fun add(left: Long, right: Long) = left + right
}

class Flags : Accumulator<Boolean?>(null) {
    override fun add(left: Boolean?, right: Boolean?): Boolean = left == right
}

fun <T> Accumulator<T>.grow(): T = add(right = add())

fun box(): String {
    val text = "${Longs().add()} ${Longs().add(right = 1)} ${Longs().grow()} ${Flags().add()} ${Flags().grow()}"
    return if (text == "8 5 12 true false") "OK" else text
}
