class Entry<K, V>(val key: K, val value: V) {
    inner class Note(val text: String) {
        fun render() = "$key=$value ($text)"
    }
}

typealias Named<V> = Entry<String, V>
typealias Count = Named<Int>
typealias Maker<V> = (String, V) -> Named<V>

fun box(): String {
    val maker: Maker<Int> = ::Count
    val counts = listOf("a", "b").zip(1..2, maker)
    val flag = Named("on", true)
    val text = counts.map(Count::value).sum().toString() + " " + "set".let(flag::Note).render()
    return if (text == "3 on=true (set)") "OK" else text
}
