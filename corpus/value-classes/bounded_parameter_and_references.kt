@JvmInline
value class Best<T : Comparable<T>>(val value: T) {
    infix fun against(other: T): Best<T> = if (other > value) Best(other) else this
}

fun <T : Comparable<T>> List<T>.best(): Best<T> = drop(1).fold(Best(first()), Best<T>::against)

fun box(): String {
    val number = listOf(3, 9, 4).best()
    val challenge = listOf("pear", "fig").best()::against
    val unwrap = Best<String>::value
    val wrapped = listOf(1L, 2L).map(::Best)
    val text = "${number::value.get()} ${unwrap(challenge("plum"))} ${wrapped[1]}"
    return if (text == "9 plum Best(value=2)") "OK" else text
}
