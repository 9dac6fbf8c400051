abstract class Builder<Self : Builder<Self>> {
    protected val parts = mutableListOf<String>()
    protected abstract val self: Self
    fun <T> add(part: T): Self where T : CharSequence, T : Comparable<T> = self.also { parts += "$part" }
}

class Path : Builder<Path>() {
    override val self get() = this
    fun build(separator: Char = '/') = parts.joinToString("$separator")
}

fun <B : Builder<B>> B.addAll(vararg names: String): B = names.fold(this) { builder, name -> builder.add(name) }

fun box(): String {
    val path = Path().add("usr").addAll("local", "bin")
    val unknown: Builder<*> = path
    unknown.add("tce").add("run")
    return if (path.build() == "usr/local/bin/tce/run") "OK" else path.build()
}
