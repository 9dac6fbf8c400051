fun box(): String {
    var flag = false
    var byte: Byte = 127
    var short: Short = -32768
    var char = 'y'
    var long = Int.MAX_VALUE.toLong()
    var double = 0.5
    var text: String? = null
    val advance = object {
        operator fun invoke() {
            flag = !flag
            byte++
            short--
            ++char
            long += byte
            double *= 4
            text += char
        }
    }
    advance()
    val state = "$flag $byte $short $long ${double.toInt()} $text"
    return if (state == "true -128 32767 2147483519 2 nullz") "OK" else state
}
