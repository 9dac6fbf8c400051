interface Parser<out T> {
    fun parse(text: String): T
}

enum class Field : Parser<Any> {
    COUNT {
        override val width = 2
        override fun parse(text: String): Int = text.toInt()
    },
    FLAG {
        override val width get() = ordinal
        override fun parse(text: String): Boolean = text == "y"
        override fun toString() = "flag"
    };

    abstract val width: Int
}

fun box(): String {
    var rest = "42y"
    val record = Field.entries.associateWith { field -> field.parse(rest.take(field.width)).also { rest = rest.drop(field.width) } }
    return if (record.toString() == "{COUNT=42, flag=true}") "OK" else record.toString()
}
