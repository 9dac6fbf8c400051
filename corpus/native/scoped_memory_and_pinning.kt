// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalForeignApi::class)

import kotlinx.cinterop.*

fun swap(left: CPointer<IntVar>, right: CPointer<IntVar>) {
    left.pointed.value = right[0].also { right[0] = left[0] }
}

fun box(): String = memScoped {
    val single = alloc<IntVar>().apply { value = 7 }
    val squares = allocArray<LongVar>(3) { index: Int -> value = index * index.toLong() }
    val cells = intArrayOf(1, 2)
    cells.usePinned { swap(single.ptr, it.addressOf(1)) }
    val text = "${single.value} ${cells[1]} ${squares[2]} ${sizeOf<LongVar>()} ${"hi".cstr.ptr.toKString()}"
    if (text == "2 7 4 8 hi") "OK" else text
}
