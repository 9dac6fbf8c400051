inline fun <V> f(x: V, y: (V) -> V = { it }) = x
