class A
fun box(): String {
    try { arrayOf(0 as A?) } catch (e: ClassCastException) {}
    return "OK"
}
