abstract class Printer(val log: StringBuilder = StringBuilder()) {
    fun note(value: Int) = value.also { log.append(it) }
    abstract fun area(width: Int = note(1), height: Int = note(width + 1), scale: () -> Int = { width }): Int
}

class Plotter : Printer() {
    override fun area(width: Int, height: Int, scale: () -> Int) = width * height * scale()
}

fun box(): String {
    val plotter = Plotter()
    val areas = with(plotter) {
        listOf(area(), area(height = note(5), width = note(3)), area(note(7)) { 0 })
    }
    return if (areas == listOf(2, 45, 0) && plotter.log.toString() == "125378") "OK" else "$areas ${plotter.log}"
}
