interface Walker {
    fun move() = "walk"
    val legs get() = 2
}

open class Swimmer {
    open fun move() = "swim"
    open val legs = 0
}

class Duck : Swimmer(), Walker {
    override fun move() = super<Walker>.move() + "+" + super<Swimmer>.move()
    override val legs get() = super<Walker>.legs + super<Swimmer>.legs

    inner class Shadow : Walker {
        override fun move() = { super<Swimmer>@Duck.move() + super.move() + super<Walker>@Duck.legs }()
    }
}

fun box(): String {
    val text = Duck().run { "${move()} $legs ${Shadow().move()}" }
    return if (text == "walk+swim 2 swimwalk2") "OK" else text
}
