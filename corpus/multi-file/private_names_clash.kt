// FILE: metric.kt
private const val FACTOR = 1000
private fun label() = "m"

internal inline fun metres(kilometres: Int, format: (Int, String) -> String) = format(kilometres * FACTOR, label())

// FILE: imperial.kt
private val FACTOR = 1760
private fun label() = "yd"

fun yards(miles: Int): () -> String = { "${miles * FACTOR}${label()}" }

// FILE: main.kt
private fun label(amount: Int, unit: String) = "$amount$unit"

fun box(): String {
    val text = metres(2, ::label) + " " + yards(1)()
    return if (text == "2000m 1760yd") "OK" else text
}
