// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
// LANGUAGE: +CollectionLiterals +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
class Ticket private constructor(val number: Int) {
    companion {
        const val FIRST = 10
        private var next = FIRST
        val issued get() = next - FIRST

        fun issue(skip: Int = 0): Ticket {
            next += skip
            return Ticket(next++)
        }
    }

    fun successor() = issue()
}

fun box(): String {
    val numbers = listOf(Ticket.issue().successor()) + listOf(5).map(Ticket::issue)
    return if (numbers.map { it.number } == listOf(11, 17) && Ticket.issued == 8) "OK" else "${Ticket.issued}"
}
