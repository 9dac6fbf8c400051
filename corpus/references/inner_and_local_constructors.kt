class Shelf(val label: String) {
    inner class Slot(val index: Int = 0) {
        fun address() = "$label/$index"
    }
}

fun <T> build(factory: () -> T): T = factory()

fun box(): String {
    val suffix = "#"
    class Sticker(val slot: Shelf.Slot) {
        override fun toString() = slot.address() + suffix
    }

    val shelf = Shelf("top")
    val unbound: (Shelf, Int) -> Shelf.Slot = Shelf::Slot
    val slots = listOf(build(shelf::Slot), unbound(Shelf("low"), 7)) + listOf(2).map(shelf::Slot)
    val text = slots.map(::Sticker).joinToString("")
    return if (text == "top/0#low/7#top/2#") "OK" else text
}
