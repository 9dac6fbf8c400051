// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
enum class Size { SMALL, LARGE }

sealed class Order {
    data object Cancelled : Order()
    class Placed(val size: Size = SMALL) : Order()
}

fun price(order: Order): Int = when (order) {
    Cancelled -> 0
    is Placed -> if (order.size == LARGE) 5 else 3
}

fun box(): String {
    val cancelled: Order = Cancelled
    val prices = listOf(cancelled, Order.Placed(), Order.Placed(LARGE)).map(::price)
    return if (prices == listOf(0, 3, 5)) "OK" else prices.toString()
}
