// FILE: token.kt
sealed class Token(val weight: Int = DEFAULT_WEIGHT)

const val BASE = 2
val keywords by lazy { listOf(Word("if"), End) }

// FILE: kinds.kt
const val DEFAULT_WEIGHT = BASE * 3

class Word(val text: String) : Token(text.length)
data object End : Token()

// FILE: main.kt
fun box(): String {
    val text = keywords.joinToString {
        when (it) {
            is Word -> it.text
            End -> "$it"
        } + it.weight
    }
    return if (text == "if2, End6") "OK" else text
}
