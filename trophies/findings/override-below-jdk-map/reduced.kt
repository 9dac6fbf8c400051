// TCE_PORTABLE
// TARGET_BACKEND: JVM
abstract class A : java.util.HashMap<Int, String>()
class B : A() { override fun containsKey(key: Int): Boolean = true }
fun box(): String {
    val b = B()
    val x: Any? = b.containsKey(1)
    return if (x == true) "OK" else "Fail"
}
