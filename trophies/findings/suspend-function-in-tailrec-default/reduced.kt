tailrec fun f(x: () -> String = {
    suspend fun g() = "OK"
    ""
}): String = f()
