class Recipe(servings: Int, garnish: () -> String = { "x$servings" }) {
    val steps = mutableListOf<String>()

    init {
        fun step(name: String, amount: Int = servings) = steps.add("$name$amount")
        class Mixer {
            fun mix() = step("mix", steps.size)
        }
        step("egg")
        Mixer().mix()
    }

    val finish = run {
        fun decorate() = garnish() + steps.size
        ::decorate
    }

    constructor() : this(1, fun(): String { return "plain" })
}

fun box(): String {
    val text = "${Recipe(3).steps} ${Recipe(3).finish()} ${Recipe().finish()}"
    return if (text == "[egg3, mix1] x32 plain2") "OK" else text
}
