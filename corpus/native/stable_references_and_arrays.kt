// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalForeignApi::class)

import kotlinx.cinterop.*

class Sink(var total: ULong = 0u)

fun feed(sink: COpaquePointer?, amount: UShort, isDouble: Boolean): UInt {
    val target = sink!!.asStableRef<Sink>().get()
    target.total += if (isDouble) amount * 2u else amount.toUInt()
    return target.total.toUInt()
}

fun box(): String = memScoped {
    val reference = StableRef.create(Sink())
    val cells = allocArray<UShortVar>(3) { index: Int -> value = (index + 1).toUShort() }
    val seen = (0..2).map { feed(reference.asCPointer(), (cells + it)!!.pointed.value, it == 1) }
    val bytes = cells.reinterpret<ByteVar>().readBytes(2)
    reference.dispose()
    if (seen == listOf(1u, 5u, 8u) && bytes.sum() == 1 && "ab".cstr.ptr.toKString() == "ab") "OK" else "$seen"
}
