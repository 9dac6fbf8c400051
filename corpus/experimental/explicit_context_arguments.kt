// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
class Tax(val percent: Int)
class Discount(val cents: Int)

context(tax: Tax, discount: Discount)
fun price(cents: Int = discount.cents * 10) = (cents - discount.cents) * (100 + tax.percent) / 100

fun box(): String {
    var order = ""
    fun <T> note(mark: Char, value: T) = value.also { order += mark }
    val explicit = price(discount = note('d', Discount(10)), cents = note('c', 110), tax = note('t', Tax(20)))
    val mixed = context(Tax(100)) { price(discount = Discount(1)) }
    return if (explicit == 120 && mixed == 18 && order == "dct") "OK" else "$explicit $mixed $order"
}
