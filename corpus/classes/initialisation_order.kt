open class Base(val log: StringBuilder, tag: String) {
    val first = log.append("1$tag").length

    init {
        log.append("2")
    }

    constructor(log: StringBuilder) : this(log.append("0"), "s") {
        log.append("3")
    }
}

class Derived : Base {
    val second = log.append("4").length

    constructor(log: StringBuilder, skip: Boolean) : super(log) {
        if (skip) return
        log.append("5")
    }
}

fun box(): String {
    val log = StringBuilder()
    val total = Derived(log, true).first + Derived(log, false).second
    return if (log.toString() == "01s23401s2345" && total == 15) "OK" else "$log $total"
}
