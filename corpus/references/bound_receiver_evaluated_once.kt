class Cell(var value: Int) {
    fun doubled() = value * 2
}

inline fun sumOfTwoCalls(read: () -> Int) = read() + read()

fun box(): String {
    var created = 0
    fun fresh(): Cell = Cell(++created * 10)

    val total = sumOfTwoCalls(fresh()::doubled)
    var cell = fresh()
    val property = cell::value
    cell = fresh()
    property.set(property.get() + cell.value)
    val again = sumOfTwoCalls(property)
    return if (total == 40 && again == 100 && created == 3) "OK" else "$total $again $created"
}
