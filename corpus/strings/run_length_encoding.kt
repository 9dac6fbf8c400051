fun CharSequence.encoded(): String = buildString {
    var run = 0
    for ((index, char) in this@encoded.withIndex()) {
        run++
        if (this@encoded.getOrNull(index + 1) == char) continue
        append(if (run > 1) "$run" else "").append(char)
        run = 0
    }
}

fun String.decoded(): String = fold("" to 0) { (text, count), char ->
    if (char in '0'..'9') text to count * 10 + (char - '0') else text + "$char".repeat(maxOf(count, 1)) to 0
}.first

fun box(): String {
    val original = "a".repeat(12) + "bcc"
    val encoded = original.encoded()
    return if (encoded == "12ab2c" && encoded.decoded() == original) "OK" else encoded
}
