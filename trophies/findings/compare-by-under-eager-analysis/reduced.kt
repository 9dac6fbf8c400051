// LANGUAGE: +EagerLambdaAnalysis
// TCE_MUST_COMPILE
class Item(val price: Int)
val byPrice: Comparator<Item> = compareBy({ it.price })
fun box() = "OK"
