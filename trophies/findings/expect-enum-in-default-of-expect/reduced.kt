// MODULE: common
expect enum class Level { LOW, HIGH }
expect interface Logger {
    open fun tag(level: Level, name: String = when (val it: Level? = level) { is Level -> it.name; else -> "" }): String
}
// MODULE: main()()(common)
// FILE: main.kt
actual enum class Level { LOW, HIGH }
actual interface Logger { actual fun tag(level: Level, name: String) = name }
