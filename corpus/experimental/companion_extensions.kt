// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
@JvmInline
value class Angle(val degrees: Int)

companion val Angle.RIGHT: Angle get() = Angle(90)

companion fun Angle.sum(vararg parts: Int) = Angle(parts.sum() % 360)

companion inline fun Angle.measure(read: () -> Int) = Angle.sum(read(), Angle.RIGHT.degrees)

fun box(): String {
    val turned = Angle.measure { 300 }
    val total = Angle.sum(turned.degrees, 15)
    return if (total == Angle(45)) "OK" else "$total"
}
