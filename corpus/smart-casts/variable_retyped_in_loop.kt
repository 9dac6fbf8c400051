fun box(): String {
    var value: Any? = "abc"
    var log = ""
    while (value != null) {
        value = when (value) {
            is String -> value.first()
            is Char -> {
                value++
                value..'d'
            }
            is CharRange -> value.count().toLong()
            is Long -> if (value > 2) value - 1 else null
            else -> break
        }
        log += "$value;"
    }
    return if (log == "a;b..d;3;2;null;") "OK" else log
}
