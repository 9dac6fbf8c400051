// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
@JvmInline
value class Packed(private val bits: Int) {
    operator fun component1() = bits shr 4
    operator fun component2() = bits and 15
}

inline fun <T> Packed.unpack(use: (Packed) -> T) = use(this)

fun box(): String {
    val [high, low] = Packed(0x2A)
    [var sum, val _] = Packed(0x30)
    for ([index, packed] in listOf(Packed(0x11), Packed(0x12)).withIndex()) {
        sum += packed.unpack { [a, b] -> (a + b) * index }
    }
    return if (high == 2 && low == 10 && sum == 6) "OK" else "$high $low $sum"
}
