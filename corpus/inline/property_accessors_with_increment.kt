class Register(var raw: Int) {
    inline var low: Int
        get() = raw and 0xFF
        set(value) {
            raw = raw and 0xFF.inv() or (value and 0xFF)
        }
}

var Register.high: Int
    inline get() = raw ushr 8
    set(value) {
        raw = value shl 8 or low
    }

fun box(): String {
    val registers = listOf(Register(0x01FF), null)
    for (register in registers) {
        register?.low++
        register?.high += 2
    }
    val raw = registers[0]!!.let(Register::high) * 1000 + registers[0]!!.low
    return if (raw == 3000) "OK" else "raw $raw"
}
