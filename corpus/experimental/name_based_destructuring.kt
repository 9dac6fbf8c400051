// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
class Address(val city: String, val zip: Int) {
    var reads = 0
    val label get() = "$city${reads++}"
}

val Address.region get() = zip / 100

fun box(): String {
    val addresses = listOf(Address("a", 150), Address("b", 420))
    (val zip, var name = label) = addresses[0]
    for ((val region, val label) in addresses) name += "$region$label"
    val zips = addresses.map { (val code: Int = zip) -> code + zip }
    return if (name == "a01a14b0" && zips == listOf(300, 570)) "OK" else "$name $zips"
}
