fun box(): String {
    var calls = 0
    lateinit var isOdd: (Int) -> Boolean
    fun isEven(number: Int): Boolean {
        calls++
        return number == 0 || isOdd(number - 1)
    }

    val early = try {
        isEven(1).toString()
    } catch (e: RuntimeException) {
        "unset"
    }
    isOdd = { it != 0 && isEven(it - 1) }
    val text = "$early ${isEven(6)} ${isOdd(6)} $calls"
    return if (text == "unset true false 8") "OK" else text
}
