// TARGET_BACKEND: JVM
class Pool private constructor(@JvmField val size: Int) {
    companion object {
        @JvmField
        var created = 0

        @JvmStatic
        lateinit var latest: Pool
            private set

        @JvmStatic
        fun create(size: Int = created + 2) = Pool(size).also { latest = it; created++ }
    }
}

object Pools {
    @JvmStatic
    var total = 0L
}

fun box(): String {
    fun pools() = Pools.also { Pool.create() }
    pools().total += listOf(10).map(Pool::create).single().size
    val text = "${Pools::total.get()} ${Pool.created} ${Pool.latest.size}"
    return if (text == "10 2 10") "OK" else text
}
