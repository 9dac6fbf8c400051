interface Converter<in A, out B> {
    fun convert(input: A): B
    val sample: B
}

open class Lengths {
    fun convert(input: String): Int = input.length
    open val sample: Int get() = 3
}

open class Adapter : Lengths(), Converter<String, Int>

class Louder : Adapter() {
    override val sample: Int get() = super.sample * 2
}

fun <A, B> Converter<A, B>.both(input: A): List<B> = listOf(convert(input), sample)

fun box(): String {
    val values = Adapter().both("four") + Louder().both("")
    return if (values == listOf(4, 3, 0, 6)) "OK" else values.toString()
}
