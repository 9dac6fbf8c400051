fun interface Rule<T> { fun holds(item: T): Boolean }

class Checks<T>(val item: T) {
    var log = ""
    fun add(rule: Rule<in T>, weight: Int) { log += if (rule.holds(item)) "r$weight" else "-" }
    fun add(name: String, rule: T.() -> Boolean) { log += if (item.rule()) name else "-" }
    fun <R : Comparable<R>> add(limit: R, vararg keys: (T) -> R) { log += keys.count { it(item) < limit } }
}

fun isShort(text: CharSequence, limit: Int = 4) = text.length < limit

fun box(): String {
    val checks = Checks("abc")
    checks.add(::isShort, 2)
    checks.add({ it.isEmpty() }, weight = 3)
    checks.add("n") { length == 3 }
    checks.add(3, String::length, { it.indexOf('b') }, fun(text) = text.lastIndex)
    return if (checks.log == "r2-n2") "OK" else checks.log
}
