import kotlin.properties.ReadOnlyProperty
import kotlin.reflect.KProperty

class Column<T>(val default: T) {
    operator fun provideDelegate(table: Table, property: KProperty<*>): ReadOnlyProperty<Table, T> {
        table.columns += property.name
        return ReadOnlyProperty { _, _ -> default }
    }
}

open class Table {
    val columns = mutableListOf<String>()
}

object Users : Table() {
    val id by Column(7L)
    val email: String? by Column(null)
}

fun box(): String {
    val text = "${Users.columns} ${Users.id} ${Users.email}"
    return if (text == "[id, email] 7 null") "OK" else text
}
