// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
enum class Mode { FAST, SAFE }

class Job(val retries: Int)

const val MODE = Mode.SAFE.name
const val FIELD = Job::retries.name
const val SHOUT = " quiet ".trim().uppercase()
const val BITS = (0xF0u or 3u) + 1u

fun box(): String {
    val computed = Mode.entries.last().name + Job(1).retries + (" quiet" + " ").trim().uppercase()
    if (computed != MODE + 1 + SHOUT) return computed
    return if ("$FIELD$BITS" == "retries244") "OK" else "$FIELD$BITS"
}
