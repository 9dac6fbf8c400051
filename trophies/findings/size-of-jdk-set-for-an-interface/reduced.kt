// TCE_PORTABLE
// TARGET_BACKEND: JVM
interface I { val size: Int }
abstract class A : java.util.HashSet<String>()
class B : A(), I
fun box(): String {
    val b = B()
    b.size
    return "OK"
}
