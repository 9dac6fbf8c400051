// TARGET_BACKEND: JVM
import java.io.Serializable

fun interface Rule : Serializable {
    fun apply(value: Int): Int
}

data object Origin : Serializable {
    private fun readResolve(): Any = Origin
}

class Step(@Transient val cached: Int, val rule: Rule) : Serializable

fun box(): String {
    val offset = 3
    val step = Step(1, Rule { it + offset })
    val marked = @JvmSerializableLambda { value: Int -> step.rule.apply(value) * 2 }
    val kinds = listOf(step.rule, marked, Origin, Int::inc).map { it is Serializable }
    return if (kinds.all { it } && marked(step.cached) == 8) "OK" else kinds.toString()
}
