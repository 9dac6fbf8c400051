interface Task<T> {
    fun run(): T
}

inline fun <T> task(crossinline body: () -> T) = object : Task<T> {
    override fun run() = body()
}

inline fun <T, R> Task<T>.then(label: String, crossinline next: String.(T) -> R): Task<R> = task {
    val previous = run()
    task { label.next(previous) }.run()
}

class Plan(private val offset: Long) {
    fun build(start: Int) = task { start + offset }.then("a") { "$this$it" }.then("b") { it + this + offset }
}

fun box(): String {
    val text = Plan(10).build(5).run()
    return if (text == "a15b10") "OK" else text
}
