// TCE_MUST_COMPILE
// TCE_PORTABLE
// TARGET_BACKEND: JVM
// FILE: A.java
public final class A implements J, I {
    public String getP() { return (String) MainKt.getAnswer(); }
    public void setP(String value) {}
}
// FILE: main.kt
interface I { var p: String }
interface J { val p: String }
fun box(): String {
    val a = A()
    a.p = "s"
    return "OK"
}
