@JvmInline
value class Id(val key: String)

fun interface Lookup<T> {
    fun find(id: Id): T
    fun findAll(keys: List<String>) = keys.map { find(Id(it)) }
}

fun interface Renamer : Lookup<Id>

fun shout(id: Id, mark: String = "!") = Id(id.key + mark)

fun box(): String {
    val lengths = Lookup { it.key.length }
    val renamer = Renamer(::shout)
    val total = renamer.findAll(listOf("a", "bc")).sumOf(lengths::find)
    return if (total == 5 && renamer.find(Id("")) == Id("!")) "OK" else "total $total"
}
