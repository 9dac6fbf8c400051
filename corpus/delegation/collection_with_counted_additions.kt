class Counting<E>(private val inner: MutableList<E> = mutableListOf()) : MutableList<E> by inner {
    var additions = 0
        private set

    override fun add(element: E): Boolean {
        additions++
        return inner.add(element)
    }
}

fun box(): String {
    val numbers = Counting<Int>()
    for (n in 5..8) numbers += n
    numbers.addAll(listOf(1, 2))
    numbers.remove(6)
    numbers.removeAt(0)
    numbers[0]++
    val text = numbers.joinToString("") + " " + numbers.additions + numbers.indexOf(1)
    return if (text == "8812 42") "OK" else text
}
