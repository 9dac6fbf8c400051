fun f() = run {
    fun <T> g(x: T) {
        fun h(y: T = x) = null
        h()
    }
}
