import kotlin.reflect.KProperty

@JvmInline
value class Bit(private val index: Int) {
    operator fun getValue(owner: Flags, property: KProperty<*>) = owner.word shr index and 1 == 1
    operator fun setValue(owner: Flags, property: KProperty<*>, on: Boolean) {
        owner.word = if (on) owner.word or (1 shl index) else owner.word and (1 shl index).inv()
    }
}

class Flags(var word: Int) {
    var readable by Bit(0)
    var hidden by Bit(4)
}

fun box(): String {
    val flags = Flags(1)
    flags.hidden = flags.readable
    flags::readable.set(false)
    return if (flags.word == 16 && flags.hidden) "OK" else "word ${flags.word}"
}
