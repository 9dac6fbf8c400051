inline fun <reified T> f() {
    val x by lazy { object : I {} }
    x
}
fun box(): String {
    f<List<Int>>()
    return "OK"
}
interface I
