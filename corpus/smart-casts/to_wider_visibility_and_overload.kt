abstract class Animal {
    protected open fun secret(): Any = "animal"
    open fun mate(): Animal? = null
    fun reveal() = secret()
}

class Parrot(val word: String) : Animal() {
    public override fun secret(): String = word + super.secret()
    override fun mate(): Parrot = Parrot(word.reversed())
}

fun greet(animal: Animal) = "hm"
fun greet(parrot: Parrot) = parrot.word

fun box(): String {
    val animals: List<Animal> = listOf(Parrot("ab"))
    val animal = animals.single()
    val before = greet(animal) + animal.reveal()
    if (animal !is Parrot) return "not a parrot"
    val text = before + animal.secret().length + greet(animal.mate())
    return if (text == "hmabanimal8ba") "OK" else text
}
