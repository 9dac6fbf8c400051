interface Simplifier {
    fun simplify(text: String, passes: Int = 0): String
}

class Rules(private vararg val rules: Pair<String, String>) : Simplifier {
    override tailrec fun simplify(text: String, passes: Int): String {
        for ((from, to) in rules) {
            if (from !in text) continue
            return simplify(text.replaceFirst(from, to), passes + 1)
        }
        return "$text/$passes"
    }
}

fun box(): String {
    val simplifier: Simplifier = Rules("aa" to "b", "bb" to "c")
    val text = simplifier.simplify("aaaaa")
    return if (text == "ca/3") "OK" else text
}
