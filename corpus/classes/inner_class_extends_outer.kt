open class Scope(val name: String) {
    open fun path(): String = name

    open inner class Child(name: String) : Scope(name) {
        override fun path() = this@Scope.path() + "." + super.path()
    }

    inner class Hidden : Child {
        constructor(vararg unused: Int) : super("_${unused.size}")
    }
}

fun box(): String {
    val deep = Scope("a").Child("b").Child("c")
    val text = deep.path() + " " + deep.Hidden(4, 5).path()
    return if (text == "a.b.c a.b.c._2") "OK" else text
}
