abstract class Screen<T : Any> {
    lateinit var model: T
    private lateinit var title: String

    inner class Status {
        fun ready() = listOf(this@Screen::model.isInitialized, run { ::title.isInitialized })
    }

    fun show(): String {
        if (!::title.isInitialized) title = "t$model"
        return title
    }
}

fun box(): String {
    val screen = object : Screen<List<Int>>() {}
    val early = runCatching(screen::show).isFailure
    val before = screen.Status().ready()
    screen.model = listOf(1)
    val text = "$early $before ${screen.show()} ${screen.Status().ready()}"
    return if (text == "true [false, false] t[1] [true, true]") "OK" else text
}
