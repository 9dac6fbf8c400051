// TCE_PORTABLE
// DONT_TARGET_EXACT_BACKEND: JS_IR
interface I<U> : suspend (String) -> U
class A : I<String> { override suspend fun invoke(p1: String) = TODO() }
