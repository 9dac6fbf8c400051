// TCE_MUST_COMPILE
class Single { operator fun component1() = 1; operator fun component2(): Nothing = error("") }
fun box(): String {
    val (first, _) = Single()
    var result: String
    while (true) { result = if (first < 0) continue else "OK"; break }
    return result
}
