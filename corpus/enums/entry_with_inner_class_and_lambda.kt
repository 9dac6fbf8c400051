enum class Stage(val describe: (Int) -> String) {
    DRAFT({ "d$it" }) {
        private val edits = 2

        inner class Editor {
            fun edit() = describe(edits) + name.length
        }

        override fun advance() = Editor().edit()
    },
    FINAL(Int::toString) {
        override fun advance() = run { super.advance() + describe(ordinal) }
    };

    open fun advance(): String = "end"
}

fun box(): String {
    val text = Stage.values().joinToString(" ", transform = Stage::advance)
    return if (text == "d25 end1") "OK" else text
}
