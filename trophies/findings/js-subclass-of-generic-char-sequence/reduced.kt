// TCE_MUST_COMPILE
// TCE_PORTABLE
open class A<U> : CharSequence {
    override fun get(index: Int): Char = TODO()
    override fun subSequence(startIndex: Int, endIndex: Int): CharSequence = TODO()
    override val length: Int get() = TODO()
}
class B : A<String>()
fun box() = "OK"
