const val ALL: UInt = 0xFFFF_FFFFu
const val TOP: ULong = 0x8000_0000_0000_0000uL
const val SMALL: UByte = 200u
const val TEXT = "$ALL/$SMALL"

annotation class Mask(val bits: UInt = ALL, val width: UShort = 65535u)

fun widen(value: UByte = SMALL): ULong = value.toULong() + TOP

fun box(): String {
    val mask = Mask()
    if (mask.bits.toInt() != -1 || mask.width.toInt() != 65535) return "mask"
    if (widen() <= TOP || widen().toLong() != Long.MIN_VALUE + 200) return "widen"
    return if (TEXT == "4294967295/200" && "$TOP" == "9223372036854775808") "OK" else TEXT
}
