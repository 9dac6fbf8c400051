// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalStdlibApi::class, kotlin.experimental.ExperimentalNativeApi::class)
@file:Suppress("DEPRECATION")

import kotlin.native.concurrent.ThreadLocal
import kotlin.native.ref.WeakReference

@EagerInitialization
val origin = listOf(1, 2)

@ThreadLocal
var depth = 0

@ThreadLocal
object Scratch {
    val text = StringBuilder("s")
}

fun box(): String {
    depth += origin.size
    val weak = WeakReference(Scratch.text)
    repeat(2) { weak.get()?.append(depth++) }
    return if (Scratch.text.toString() == "s23") "OK" else Scratch.text.toString()
}
