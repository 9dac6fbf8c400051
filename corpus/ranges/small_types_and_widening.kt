fun box(): String {
    val low: Byte = 125
    val high: Short = 128
    var sum = 0L
    for (i in low..high) sum += i
    for (i in high downTo low step 3) sum -= i
    for (i in low until 127L) sum += i % 2
    for (i: Int? in 1..2) sum += i ?: 0
    for (item: Any in 'a'..<'c') sum += item.toString().length

    var last = ' '
    for (char in Char.MAX_VALUE - 1..Char.MAX_VALUE) last = char
    for (char in Char.MIN_VALUE until Char.MIN_VALUE) last = char
    return if (sum == 259L && last.code == 65535) "OK" else "$sum ${last.code}"
}
