open class Node(val name: String)

class Folder(name: String, val children: List<Node>) : Node(name) {
    operator fun iterator() = children.iterator()
}

class Script(name: String, val action: (() -> Int)?) : Node(name)

fun Node?.weight(): Int {
    this ?: return 0
    if (this is Script && action != null) return action()
    if (this !is Folder) return name.length
    var total = children.size * 100
    for (child in this) total += child.weight()
    return total
}

fun box(): String {
    val weight = Folder("", listOf(Script("s") { 20 }, Script("abc", null))).weight() + null.weight()
    return if (weight == 223) "OK" else "weight $weight"
}
