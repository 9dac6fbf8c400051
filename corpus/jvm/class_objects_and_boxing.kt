// TARGET_BACKEND: JVM
@JvmInline
value class Id(val raw: Int)

inline fun <reified T : Any> nameOf() = T::class.java.simpleName + "/" + T::class.javaPrimitiveType

fun box(): String {
    val cells = intArrayOf(1, 2)
    val copy = cells.clone().also { it[0] = 9 }
    val names = listOf(
        nameOf<Long>(),
        nameOf<Id>(),
        copy[0].javaClass.name,
        (cells[0] as Any).javaClass.simpleName,
        Array<IntArray>::class.java.simpleName,
    )
    val text = names.joinToString(" ") + " " + arrayOf("s").isArrayOf<CharSequence>()
    return if (text == "Long/long Id/null int Integer int[][] true" && cells[0] == 1) "OK" else text
}
