fun <T> find(item: Any?): Any? {
    class Entry
    return item as Entry?
}
fun box(): String = if (find<Int>(null) == null) "OK" else "Fail"
