fun pick(value: Int) = "one"
fun pick(value: Int, other: Int = 0, third: Int = 0) = "defaults"
fun pick(vararg values: Int) = "ints${values.size}"
fun pick(vararg values: String?) = "strings${values.size}"
fun <T> pick(first: List<T>, vararg rest: T) = "list${rest.size}"

fun box(): String {
    val picked = listOf(
        pick(1),
        pick(1, 2),
        pick(1, 2, 3, 4),
        pick(*intArrayOf(1)),
        pick(null, "a"),
        pick(listOf('a'), 'b', "c"),
    )
    return if (picked.joinToString(" ") == "one defaults ints4 ints1 strings2 list2") "OK" else picked.toString()
}
