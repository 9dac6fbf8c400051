const val SHIFT = 33
const val MASK = (1 shl SHIFT) or (-1 ushr 28)
const val WRAPPED = Int.MAX_VALUE + SHIFT
const val WIDE = 1L shl SHIFT
const val LABEL = "m" + MASK + ('a' + 2) + (WIDE > WRAPPED)

fun <T> opaque(value: T): T = value

fun box(): String {
    val shift = opaque(SHIFT)
    if (MASK != (1 shl shift) or (opaque(-1) ushr 28)) return "mask $MASK"
    if (WRAPPED != opaque(Int.MAX_VALUE) + shift) return "wrapped $WRAPPED"
    if (WIDE != opaque(1L) shl shift) return "wide $WIDE"
    return if (LABEL == "m15ctrue") "OK" else LABEL
}
