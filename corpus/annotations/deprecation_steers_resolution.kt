@Deprecated("Use the wide one", level = DeprecationLevel.HIDDEN)
fun area(side: Int) = "hidden"

fun area(side: Long) = "wide${side * side}"

open class Canvas {
    @Deprecated("Use paint", ReplaceWith("paint(times)"))
    open fun draw(times: Int = 1) = paint(times)

    fun paint(times: Int) = "#".repeat(times)

    @set:Deprecated("Read only", level = DeprecationLevel.ERROR)
    var layers = 2
}

@Suppress("OVERRIDE_DEPRECATION", "DEPRECATION")
class Sketch : Canvas() {
    override fun draw(times: Int) = super.draw(times + layers)
}

fun box(): String {
    val text = area(3) + Sketch().draw()
    return if (text == "wide9###") "OK" else text
}
