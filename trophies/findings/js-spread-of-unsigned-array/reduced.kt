@file:OptIn(ExperimentalUnsignedTypes::class)

fun total(vararg bytes: UByte) = bytes.fold(0u) { sum, byte -> sum + byte }
fun <T> computed(block: () -> T): T = block()
fun box(): String = if (total(1u, *computed { ubyteArrayOf(200u, 3u) }) == 204u) "OK" else "Fail"
