// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalStdlibApi::class, kotlin.experimental.ExperimentalNativeApi::class)
@file:Suppress(T)
fun box(): String = "OK"
const val T: String = "${""}${("${""}${("${""}${("DEPRECATION")}" + "")}" + "")}" + ""
