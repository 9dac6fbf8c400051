class A : AbstractSet<Int>() {
    override val size get() = 0
    override fun iterator() = (when (val x: IntIterator = object : IntIterator() {
        var y = 0b101010
        override fun hasNext() = true
        override fun nextInt() = 0
    }) { else -> x })
}
fun box(): String = "OK"
// TCE_MUST_COMPILE
// TCE_NOT_SELF_CHECKING
