class Link(val value: Int, val next: Link? = null)

tailrec fun Link?.has(wanted: Int): Boolean = this != null && (value == wanted || next.has(wanted))

tailrec fun Link.firstEven(): Int? = value.takeIf { it % 2 == 0 } ?: (next ?: return null).firstEven()

tailrec fun drain(link: Link?, into: StringBuilder) {
    if (link == null) return
    into.append(link.value)
    drain(link.next, into)
}

fun box(): String {
    val list = Link(1, Link(4, Link(7)))
    val text = buildString { drain(list, this) } + list.has(7) + list.has(2) + list.firstEven() + Link(3).firstEven()
    return if (text == "147truefalse4null") "OK" else text
}
