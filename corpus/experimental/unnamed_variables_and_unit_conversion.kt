// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
fun twice(action: (Int) -> Unit) {
    for (_ in 1..2) action(5)
}

fun box(): String {
    var total = 0
    val add: (Int) -> Int = { amount -> total.also { total += amount } }
    val _ = add(1)
    val _: Any = add(2)
    twice(add)
    when (val _ = add(100)) {
        13 -> total++
    }
    return if (total == 114) "OK" else "total $total"
}
