// FILE: units.kt
package units

enum class Scale(val factor: Int) { ONE(1), KILO(1000) }

object Convert {
    var calls = 0
    infix fun Int.at(scale: Scale) = (this * scale.factor).also { calls++ }
}

operator fun Scale.not() = Scale.entries[1 - ordinal]

// FILE: main.kt
import units.Convert.at as scaledBy
import units.Convert.calls
import units.Scale as Prefix
import units.Scale.*
import units.not

fun box(): String {
    val prefix: Prefix = !ONE
    calls += 10
    val total = (2 scaledBy prefix) + (3 scaledBy !KILO)
    return if (total == 2003 && calls == 12) "OK" else "$total $calls"
}
