@Target(
    AnnotationTarget.CLASS, AnnotationTarget.PROPERTY, AnnotationTarget.FIELD, AnnotationTarget.VALUE_PARAMETER,
    AnnotationTarget.PROPERTY_GETTER, AnnotationTarget.PROPERTY_SETTER, AnnotationTarget.TYPE,
    AnnotationTarget.TYPE_PARAMETER, AnnotationTarget.FUNCTION, AnnotationTarget.CONSTRUCTOR,
)
@Repeatable
annotation class Note(vararg val tags: String = ["none"])

@Note("a") @Note("b", "c")
class Form<@Note T> @Note constructor(@all:Note("all") var field: @Note T) {
    @get:Note @set:Note @setparam:Note(*["spread"]) @field:[Note Note("twice")]
    var count: Int = 0

    @delegate:Note
    val summary by lazy @Note { "$field$count" }
}

fun @receiver:Note Form<@Note String>.fill(@Note action: @Note (Int) -> Int) = apply { count = action(count) }

fun box(): String {
    val summary = Form("f").fill { it + 2 }.summary
    return if (summary == "f2" && Note().tags.single() == "none") "OK" else summary
}
