fun f(): String {
    val x = h<String>("", g(1.5f))
    return if (x == "2/2 cast/0 null/0") "OK" else x
}
fun <V> g(y: V): V = y
inline fun <reified V> h(y: V, z: Float): V = if (z < 0 && z is V) z else y
