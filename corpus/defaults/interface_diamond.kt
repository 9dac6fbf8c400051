interface Sized<T> {
    fun resize(value: T, by: Int = step()): T
    fun step() = 2
}

interface Wide : Sized<String> {
    override fun step() = super.step() * 2
}

open class Padder {
    fun resize(value: String, by: Int) = value.padEnd(value.length + by, '_')
}

class Banner : Padder(), Wide, Sized<String> {
    override fun step() = super<Wide>.step() - 1
}

fun box(): String {
    val plain = object : Padder(), Sized<String> {}
    val text = Banner().resize("a") + (plain as Sized<String>).resize("b") + Banner().resize(by = 1, value = "c")
    return if (text == "a___b__c_") "OK" else text
}
