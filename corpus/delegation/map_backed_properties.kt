class Profile(val fields: MutableMap<String, Any?>) {
    var name: String by fields
    var visits: Long by fields
    val tags: List<String>? by fields.withDefault { null }
}

fun box(): String {
    val profile = Profile(mutableMapOf("name" to "ann", "visits" to 1L))
    profile.visits++
    profile.name += profile.tags?.size ?: "?"

    val name: String by profile.fields
    profile.name = profile.name.uppercase()
    val text = "$name ${profile.fields}"
    return if (text == "ANN? {name=ANN?, visits=2}") "OK" else text
}
