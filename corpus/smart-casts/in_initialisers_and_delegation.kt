interface Sized { val size: Int }
class Crate(override val size: Int) : Sized

open class Shelf(val load: Int)

class Rack(item: Any?) : Shelf(if (item is Sized) item.size else 0), Sized by (if (item is Crate) item else Crate(-1)) {
    val label: String
    private val spare: Any = item ?: "none"

    init {
        when {
            spare is String && spare.isNotEmpty() -> label = spare.uppercase()
            spare !is Sized -> throw IllegalArgumentException()
            else -> label = "size ${spare.size}"
        }
    }

    constructor(first: Any?, second: Any? = (first as Sized).size) : this(if (second is Int) Crate(second + 1) else first)
}

fun box(): String {
    val text = listOf(Rack(Crate(2)), Rack(null), Rack(first = Crate(4))).joinToString { "${it.load} ${it.size} ${it.label}" }
    return if (text == "2 2 size 2, 0 -1 NONE, 5 5 size 5") "OK" else text
}
