@RequiresOptIn(level = RequiresOptIn.Level.WARNING)
@Retention(AnnotationRetention.BINARY)
annotation class Preview

@SubclassOptInRequired(Preview::class)
abstract class Engine {
    @Preview
    open val boost: Int get() = 2

    abstract fun power(): Int
}

@OptIn(Preview::class)
class Turbo : Engine() {
    override val boost get() = super.boost * 3
    override fun power() = 100 + boost
}

fun box(): String {
    val engine: Engine = Turbo()
    val boost = @OptIn(Preview::class) engine.boost
    return if (engine.power() + boost == 112) "OK" else "boost $boost"
}
