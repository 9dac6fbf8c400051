const val BYTE: Byte = -7
const val SHORT: Short = 300
const val LONG = 5_000_000_000L

const val SUMS = BYTE + SHORT + (SHORT - BYTE) + (LONG + BYTE) - (SHORT + LONG)
const val PRODUCTS = BYTE * BYTE + SHORT * BYTE + LONG / SHORT + BYTE * LONG % SHORT
const val SIGNS = -BYTE + +SHORT + SHORT % BYTE + SHORT / BYTE
const val ORDERED = BYTE < SHORT && SHORT <= LONG && LONG > 0.5 && BYTE.compareTo(LONG) < 0
const val NARROWED = LONG.toShort() + SHORT.toByte() + (2.5 * SHORT - BYTE).toLong()

fun box(): String {
    val (byte, short, long) = Triple(BYTE, SHORT, LONG)
    if (SUMS != byte + short + (short - byte) + (long + byte) - (short + long)) return "sums $SUMS"
    if (PRODUCTS != byte * byte + short * byte + long / short + byte * long % short) return "products $PRODUCTS"
    if (SIGNS != -byte + +short + short % byte + short / byte) return "signs $SIGNS"
    return if (ORDERED && NARROWED == long.toShort() + short.toByte() + (2.5 * short - byte).toLong()) "OK" else "$NARROWED"
}
