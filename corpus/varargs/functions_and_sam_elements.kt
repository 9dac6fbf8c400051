fun interface Check<T> {
    fun passes(value: T): Boolean
}

fun <T> T.failures(vararg checks: Check<T>) = checks.indices.filterNot { checks[it].passes(this) }

fun <T> chain(vararg steps: (T) -> T): (T) -> T = { steps.fold(it) { value, step -> step(value) } }

fun box(): String {
    val isShort: (String) -> Boolean = { it.length < 3 }
    val stored = arrayOf(Check<String> { it.first() == 'A' })
    val clean = chain(String::trim, { "$it!" }, *arrayOf<(String) -> String>(String::uppercase))
    val failures = clean(" ab ").failures(isShort, *stored, String::isEmpty, { '!' in it })
    return if (failures == listOf(0, 2)) "OK" else failures.toString()
}
