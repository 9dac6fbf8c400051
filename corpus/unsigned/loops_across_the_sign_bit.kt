fun count(progression: UIntProgression): Int {
    var count = 0
    for (value in progression) count++
    return count
}

fun box(): String {
    val middle = Int.MAX_VALUE.toUInt()
    var text = ""
    for (value in middle..middle + 2u) text += value % 10u
    for (value in (middle - 1u..<middle + 4u step 2).reversed()) text += value - middle + 1u
    for (value in 254.toUByte()..UByte.MAX_VALUE) text += value
    for (value in 5uL until 0uL) text += "never"
    val counts = listOf(count(1u..0u), count(UInt.MAX_VALUE downTo 0u step Int.MAX_VALUE))
    return if (text == "789420254255" && counts == listOf(0, 3)) "OK" else "$text $counts"
}
