class Label(var text: String?) {
    var history = ""
        set(value) {
            field = value.takeLast(6)
        }
}

fun box(): String {
    val label = Label(null)
    val cells = arrayOf("a", null)
    var index = 0
    label.text += 1L
    cells[index++] += cells[index] + index
    cells[index] += label.text?.length
    for (cell in cells) label.history += cell + '/'
    val joined = listOf('x', true).fold(label.history, String::plus)
    return if (joined == "null5/xtrue" && cells[0] == "anull1") "OK" else joined
}
