fun digits(a: Int, b: Int, c: Int) = a * 100 + b * 10 + c

fun box(): String {
    var x = 1
    val sum = x + x++ * run { x += 2; x } - --x
    val call = digits(x, if (x++ > 0) x else 0, x.also { x = 0 })

    val cells = IntArray(3)
    cells[x++] = x++
    cells[x] += cells[--x] + x

    var text = "a"
    text += text.let { text = "b"; it + text }
    val state = "$sum $call ${cells.toList()} $text"
    return if (state == "2 344 [1, 0, 1] aab") "OK" else state
}
