// TCE_MUST_COMPILE
// TCE_PORTABLE
// TARGET_BACKEND: JVM
interface I : Collection<Int>
class A : java.util.AbstractCollection<Int>(), I {
    override fun iterator(): MutableIterator<Int> = TODO()
    override val size: Int get() = TODO()
}
fun box() = "OK"
