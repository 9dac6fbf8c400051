object Limits {
    const val NAME = "lim"
    const val SIZE = NAME.length * Buffer.PAGE
}

interface Buffer {
    companion object {
        const val PAGE = 1 shl 4
        const val ENABLED = PAGE > 8 && !(PAGE == 9) xor false
    }
}

annotation class Capacity(val bytes: Long = Limits.SIZE + 1L, val label: String = "${Limits.NAME}:${Buffer.ENABLED}")

fun box(): String {
    var touched = 0
    fun limits() = Limits.also { touched++ }
    @Capacity(bytes = -Limits.SIZE * 2L) val size = limits().SIZE
    val text = Capacity().run { "$bytes $label $size $touched" }
    return if (text == "49 lim:true 48 1") "OK" else text
}
