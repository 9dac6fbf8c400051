class Outer(val value: String) {
    fun String.mix(value: Int): String {
        val render = label@{ value: Char ->
            if (value == '-') return@label this@Outer.value
            with(value.code - 'a'.code) inner@{ "${this@mix}${this@inner}" }
        }
        return buildString {
            for (value in "b-") append(render(value))
            append(value).append(this@mix.length)
        }
    }

    fun start() = "in".mix(7)
}

fun box(): String {
    val text = Outer("out").start()
    return if (text == "in1out72") "OK" else text
}
