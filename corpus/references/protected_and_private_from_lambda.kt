open class Machine {
    protected var heat = 1
    protected open fun cycle(load: Int = 2) = heat * load
}

class Press : Machine() {
    private fun cool() = --heat
    override fun cycle(load: Int) = super.cycle(load) + 100

    inner class Panel {
        fun buttons(): List<() -> Int> = listOf(this@Press::cycle.let { { it(3) } }, ::cool, ::heat)
    }

    fun warm() = { ::heat.set(5) }
}

fun box(): String {
    val press = Press()
    press.warm()()
    val readings = press.Panel().buttons().map { it() }
    return if (readings == listOf(115, 4, 4)) "OK" else readings.toString()
}
