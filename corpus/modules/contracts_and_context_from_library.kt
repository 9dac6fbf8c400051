// MODULE: lib
// FILE: lib.kt
import kotlin.contracts.*

typealias Errors = MutableList<String>

@OptIn(ExperimentalContracts::class)
context(errors: Errors)
fun <T> present(value: T?, name: String): Boolean {
    contract { returns(true) implies (value != null) }
    return value != null || !errors.add(name)
}

sealed interface Field<out T> {
    data class Given<T>(val value: T?) : Field<T>
    data object Skipped : Field<Nothing>
}

// MODULE: main(lib)
// FILE: main.kt
context(_: Errors)
fun length(field: Field<String>) = when (field) {
    is Field.Given -> field.value.let { if (present(it, "text")) it.length else -1 }
    Field.Skipped -> 0
}

fun box(): String {
    val errors: Errors = mutableListOf()
    val lengths = with(errors) { listOf(Field.Given("ab"), Field.Given(null), Field.Skipped).map { length(it) } }
    return if (lengths == listOf(2, -1, 0) && errors == listOf("text")) "OK" else "$lengths $errors"
}
