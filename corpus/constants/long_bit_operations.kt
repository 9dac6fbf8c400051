const val HIGH = 0xFFL shl 56
const val MIXED = (HIGH ushr 4) xor (HIGH shr 60) and 0x7FFF_FFFF_FFFFL.inv()
const val PRODUCT = 0x1_0000_0001L * 0xFFFF_FFFFL
const val WRAPPED_SHIFT = 1L shl 65

class Bits(val high: Long = 0xFF) {
    val shifted get() = high shl 56
    fun mixed() = (shifted ushr 4) xor (shifted shr 60) and 0x7FFF_FFFF_FFFFL.inv()
}

fun box(): String {
    val bits = Bits()
    if (bits.shifted != HIGH || bits.mixed() != MIXED) return "mixed $MIXED"
    if (bits.shifted.rotateLeft(12) != 0xFF0L) return "rotation"
    return if (PRODUCT == -1L && WRAPPED_SHIFT == 2L && -Long.MIN_VALUE < 0) "OK" else "$PRODUCT"
}
