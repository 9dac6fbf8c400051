// TCE_PORTABLE
// TARGET_BACKEND: JVM
abstract class A : java.util.ArrayList<Int>()
interface I : Collection<Int>
class B : A(), I
fun box() = "OK"
