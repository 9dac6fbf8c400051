@Target(AnnotationTarget.EXPRESSION, AnnotationTarget.LOCAL_VARIABLE, AnnotationTarget.FUNCTION, AnnotationTarget.VALUE_PARAMETER)
@Retention(AnnotationRetention.SOURCE)
annotation class Hot(val weight: Int = 1)

fun box(): String {
    @Hot var total = 0
    val (@Hot low, @Hot(2) high) = 1 to 3
    @Hot
    for (@Hot step in low..high) {
        @Hot(3)
        total += (@Hot step) * 2
    }
    val finish = @Hot fun(@Hot value: Int) = @Hot if (value > 10) "big" else "small"
    val text = listOf(total).map @Hot label@{ return@label finish(it) + it }
    return if (text == listOf("big12")) "OK" else text.toString()
}
