interface Validator<T> {
    val rules: List<(T) -> String?>

    private fun problems(value: T, limit: Int = MAX) = rules.mapNotNull { it(value) }.take(limit)
    private val verdict get() = "/${rules.size}"

    fun validate(value: T): String = object {
        override fun toString() = problems(value).joinToString("") + verdict
    }.toString()

    companion object {
        private const val MAX = 2
    }
}

class Positive(override val rules: List<(Int) -> String?>) : Validator<Int>

fun box(): String {
    val validator = Positive(List(3) { bound -> { value -> "<$bound".takeIf { value < bound } } })
    val text = validator.validate(-1) + validator.validate(1)
    return if (text == "<0<1/3<2/3") "OK" else text
}
