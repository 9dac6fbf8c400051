fun join(first: String, separator: String = "-", vararg rest: String): String =
    rest.fold(first) { text, part -> text + separator + part }

class Log {
    val lines = mutableListOf<String>()
    fun add(line: String, times: Int = 2): Int {
        repeat(times) { lines += line }
        return lines.size
    }
}

fun one(f: (String) -> String) = f("a")
fun four(f: (String, String, String, String) -> String) = f("a", "+", "b", "c")
fun feed(text: String, sink: (String) -> Unit) = sink(text)

fun box(): String {
    val log = Log()
    feed(one(::join), log::add)
    feed(four(::join), log::add)
    return if (log.lines == listOf("a", "a", "a+b+c", "a+b+c")) "OK" else log.lines.toString()
}
