// LANGUAGE: +MultiPlatformProjects
// MODULE: common
// FILE: common.kt
expect enum class Os { DESKTOP, PHONE }

expect interface Device {
    val os: Os
    open fun describe(prefix: String = "on "): String
}

expect object Current : Device {
    override val os: Os
}

fun summary(inner: Device = Current) = object : Device by inner {}.describe() + when (inner.os) {
    Os.PHONE -> "!"
    else -> "?"
}

// MODULE: main()()(common)
// FILE: main.kt
actual enum class Os { DESKTOP, PHONE, WATCH }

actual interface Device {
    actual val os: Os
    actual fun describe(prefix: String) = prefix + os
}

actual object Current : Device {
    actual override val os = Os.WATCH
}

fun box(): String = if (summary() == "on WATCH?") "OK" else summary()
