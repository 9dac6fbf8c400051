abstract class Node<T> {
    abstract val weight: T
    open val summary get() = listOf(weight)
    protected open fun scaled(factor: Int = 2) = summary.size * factor
    fun total() = scaled()
}

class Leaf : Node<Long>() {
    private val cache = object { val base = 3; operator fun invoke() = base + offset }
    override val weight by lazy { cache().toLong() }
    override val summary get() = super.summary + weight
    public override fun scaled(factor: Int) = super.scaled(factor) + doubled
    private val doubled get() = cache.base.let { it + it }

    companion object { val offset = "a".length }
}

val Leaf.report get() = summary.sum() to total()

fun box() = if (Leaf().report == 8L to 10 && Leaf().scaled() == 10) "OK" else "${Leaf().report}"
