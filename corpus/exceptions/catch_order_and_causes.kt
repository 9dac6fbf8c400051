open class StorageError(message: String, cause: Throwable? = null) : Exception(message, cause)
class DiskFull(val free: Long) : StorageError("full") {
    override val message get() = "${super.message}:$free"
}

fun save(size: Int): String = try {
    if (size > 9) throw DiskFull(9) else if (size < 0) throw StorageError("negative")
    require(size != 0) { "empty" }
    "saved"
} catch (e: DiskFull) {
    throw StorageError("retry", e)
} catch (e: StorageError) {
    e.message!!
}

fun box(): String {
    val texts = listOf(1, -1, 0, 10).map { size ->
        runCatching { save(size) }.getOrElse { generateSequence(it, Throwable::cause).last().message }
    }
    return if (texts == listOf("saved", "negative", "empty", "full:9")) "OK" else texts.toString()
}
