// MODULE: lib
// FILE: lib.kt
open class Engine {
    protected open fun tune(by: Int = STEP) = by
    internal var runs = 0
    fun run() = tune() + ++runs
}

internal const val STEP = 4

internal fun scale(by: Int = STEP) = by * STEP

internal inline fun Engine.reset(then: Engine.() -> Int) = apply { runs = 10 }.then()

// MODULE: main(lib)(lib)
// FILE: main.kt
class Tuned : Engine() {
    override fun tune(by: Int) = scale(super.tune(by)) + scale() / 2
}

fun box(): String {
    val results = listOf(Engine().run(), Tuned().reset(Engine::run))
    return if (results == listOf(5, 35)) "OK" else results.toString()
}
