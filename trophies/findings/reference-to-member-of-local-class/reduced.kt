// TCE_MUST_COMPILE
class Shop<T> {
    fun open(): String {
        class Soap { fun label() = "OK" }
        return Soap().let(Soap::label)
    }
}
fun box() = Shop<Int>().open()
