open class Note
class Chord : Note()

open class Player {
    open fun Note.play() = "note"
    open fun Chord.play() = "chord"
    open val Note.volume get() = 1

    fun perform(note: Note) = note.play() + note.volume + if (note is Chord) note.play() else ""
}

class Loud : Player() {
    override fun Note.play() = "NOTE"
    override val Note.volume get() = if (this is Chord) 11 else 10
}

fun box(): String {
    val text = listOf(Player(), Loud()).joinToString { it.perform(Note()) + " " + it.perform(Chord()) }
    return if (text == "note1 note1chord, NOTE10 NOTE11chord") "OK" else text
}
