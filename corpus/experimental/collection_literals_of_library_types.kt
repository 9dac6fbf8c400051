// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
fun total(values: Set<Long>, weights: IntArray = [1, 10]): Long =
    values.foldIndexed(0L) { index, sum, value -> sum + value * weights[index] }

fun <T> firstOfEach(rows: List<List<T>>): MutableList<T> = rows.mapTo(mutableListOf()) { it[0] }

fun box(): String {
    val rows: List<List<String?>> = [["a", "b"], [null]]
    val firsts = firstOfEach(rows)
    val steps: Array<(Int) -> Int> = [{ it + 1 }, Int::unaryMinus]
    var value = total([3, 3, 4]).toInt()
    for (step in steps) value = step(value)
    return if (value == -44 && firsts == listOf("a", null)) "OK" else "$value $firsts"
}
