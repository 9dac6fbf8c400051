// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalForeignApi::class)

import kotlinx.cinterop.*

class Tally(var sum: Long = 0)

fun addTo(handle: COpaquePointer?, amount: Int): Long = handle!!.asStableRef<Tally>().get().run {
    sum += amount
    sum
}

fun box(): String {
    val tally = StableRef.create(Tally(40))
    val add = staticCFunction(::addTo)
    val isEven = staticCFunction { value: UInt -> value % 2u == 0u }
    val sum = add(tally.asCPointer(), 2)
    tally.dispose()
    return if (sum == 42L && isEven(sum.convert())) "OK" else "sum $sum"
}
