fun f() = iterator {
    val x: Int by object { operator fun getValue(y: Any?, z: Any?): Int = 0 }
    yield(0)
}
