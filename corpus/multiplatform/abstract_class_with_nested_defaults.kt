// LANGUAGE: +MultiPlatformProjects
// MODULE: common
// FILE: common.kt
expect abstract class Source<T>(first: T, limit: Int = 2) {
    protected val limit: Int
    abstract fun next(from: T): T
    open fun all(skip: Int = 0): Sequence<T>
    class Mark(name: String = "m") { val name: String }
    companion object { fun marked(mark: Mark = Mark()): String }
}

class Doubles : Source<Int>(3) {
    override fun next(from: Int) = from * limit
    override fun all(skip: Int) = super.all(skip + 1)
}

// MODULE: main()()(common)
// FILE: main.kt
actual abstract class Source<T> actual constructor(private val first: T, protected actual val limit: Int) {
    actual abstract fun next(from: T): T
    actual open fun all(skip: Int): Sequence<T> = generateSequence(first, ::next).drop(skip).take(limit)
    actual class Mark actual constructor(actual val name: String)
    actual companion object { actual fun marked(mark: Mark) = "<${mark.name}>" }
}

fun box(): String {
    val text = Doubles().all().joinToString("") + Source.marked()
    return if (text == "612<m>") "OK" else text
}
