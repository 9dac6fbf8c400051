// LANGUAGE: +CollectionLiterals +CompanionBlocksAndExtensions +ContextSensitiveResolutionUsingExpectedType
// LANGUAGE: +ExplicitContextArguments +IntrinsicConstEvaluation +LocalTypeAliases +NameBasedDestructuring
// LANGUAGE: +CallableReferencesToContextual +UnitConversionsOnArbitraryExpressions +UnnamedLocalVariables
class Locale(val yes: String)

context(locale: Locale)
fun answer(times: Int) = locale.yes.repeat(times)

context(locale: Locale)
val String.agreed get() = this + locale.yes

fun box(): String {
    val texts = context(Locale("ja")) {
        listOf(1, 2).map(::answer).map(String::agreed)
    }
    return if (texts == listOf("jaja", "jajaja")) "OK" else texts.toString()
}
