interface Priced {
    val price: Int get() = 5
    fun label(): String
}

interface Weighed {
    fun grams(packed: Boolean = true) = if (packed) 120 else 100
    fun label() = "w"
}

abstract class Item {
    open var stock = 1
    override fun toString() = "item$stock"
}

class Soap : Item(), Priced, Weighed {
    override val price get() = super.price + super.grams(false)
    override fun label() = super.label() + super.toString()
    fun restock() = run { super.stock += price }
}

fun box(): String {
    val label = Soap().apply(Soap::restock).label()
    return if (label == "witem106") "OK" else label
}
