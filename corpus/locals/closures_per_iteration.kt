fun box(): String {
    val readers = mutableListOf<() -> String>()
    var shared = 'a'
    for ((index, word) in listOf("x", "y").withIndex()) {
        var own = index * 10
        readers += { "$word${own++}$shared" }
        shared++
    }
    var countdown = 2
    while (countdown-- > 0) {
        val frozen = countdown
        readers += fun() = "$frozen$countdown"
    }
    val text = (readers + readers[0]).joinToString(" ") { it() }
    return if (text == "x0c y10c 1-1 0-1 x1c") "OK" else text
}
