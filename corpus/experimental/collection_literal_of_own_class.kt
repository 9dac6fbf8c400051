// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
class Path<T>(val steps: List<T>, val origin: String) {
    companion object {
        operator fun <T> of(): Path<T> = Path(emptyList(), "none")
        operator fun <T> of(only: T): Path<T> = Path(listOf(only), "one")
        operator fun <T> of(vararg steps: T): Path<T> = Path(steps.toList(), "many")
    }
}

fun <T> describe(path: Path<T> = []) = path.origin + path.steps.size

fun box(): String {
    val nested: Path<Path<Char>> = [['a'], ['b', 'c'], []]
    val text = nested.steps.joinToString { describe(it) } + " " + describe([1u, 2u]) + describe<Int>()
    return if (text == "one1, many2, none0 many2none0") "OK" else text
}
