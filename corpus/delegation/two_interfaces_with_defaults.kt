interface Reader {
    fun read(count: Int = 2): String
    val String.tagged: String get() = "r:$this"
}

interface Writer {
    fun <T : Any> write(vararg parts: T): Int
}

class Buffer(private var text: String) : Reader, Writer {
    override fun read(count: Int) = text.take(count).also { text = text.drop(count) }
    override fun <T : Any> write(vararg parts: T) = parts.onEach { text += it }.size
}

class Pipe(from: Reader, to: Writer) : Reader by from, Writer by to

fun box(): String {
    val target = Buffer("")
    val written = with(Pipe(Buffer("abcde"), target)) { write(read().tagged, read(1), 7) }
    val text = target.read(10)
    return if (written == 3 && text == "r:abc7") "OK" else text
}
