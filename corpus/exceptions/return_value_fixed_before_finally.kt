class Holder(var text: String)

fun primitive(): Long {
    var value = 1L
    try {
        return value++
    } finally {
        value += 10
    }
}

fun reference(holder: Holder): Holder = try { holder } finally { holder.text += "!" }

fun swallowed(): Char {
    try {
        error("lost")
    } finally {
        return 'f'
    }
}

fun box(): String {
    val text = "${primitive()}${reference(Holder("h")).text}${swallowed()}"
    return if (text == "1h!f") "OK" else text
}
