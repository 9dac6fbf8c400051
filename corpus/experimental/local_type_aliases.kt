// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
fun histogram(words: List<String>): String {
    class Bar<K>(val key: K, var height: Int = 0)
    typealias LengthBar = Bar<Int>
    typealias Bars = MutableList<LengthBar>

    val bars: Bars = mutableListOf()
    for (word in words) (bars.find { it.key == word.length } ?: LengthBar(word.length).also(bars::add)).height++
    return bars.joinToString { "${it.key}:${it.height}" }
}

fun box(): String {
    val text = histogram(listOf("a", "bc", "d"))
    return if (text == "1:2, 2:1") "OK" else text
}
