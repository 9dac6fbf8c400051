// TCE_PORTABLE
suspend fun pause() = Unit
@JvmInline value class H<T : ULong>(val held: T) {
    suspend fun f() {
        pause()
        println(0)
    }
}
