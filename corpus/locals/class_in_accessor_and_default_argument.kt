interface Named {
    val name: String
}

var Int.badge: Named
    get() {
        class Badge(override val name: String = "no${this@badge}") : Named
        return Badge()
    }
    set(value) {
        issued += value.name + this
    }

var issued = ""

fun issue(id: Int, holder: Named = object : Named by id.badge {}) {
    (id + 1).badge = holder
}

fun box(): String {
    issued = ""
    issue(3)
    return if (issued == "no34") "OK" else issued
}
