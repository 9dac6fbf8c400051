class Channel<T>(var item: T) {
    fun replace(next: T): T = item.also { item = next }
}

fun <T> move(from: Channel<out T>, to: Channel<in T>): Any? = to.replace(from.item)

fun <T> refresh(channel: Channel<T>): T = channel.replace(channel.item)

fun <T> Array<out Channel<out T>>.items(): List<T> = map { it.item }

fun box(): String {
    val words = Channel("w")
    val anything = Channel<Any?>(null)
    val unknown: Channel<*> = words
    val old = move(words, anything)
    val items = arrayOf(unknown, anything, Channel('c')).items()
    return if (old == null && refresh(unknown) == "w" && items == listOf("w", "w", 'c')) "OK" else "$items"
}
