class Probe {
    var log = ""
    fun <T> at(value: T): T = value.also { log += it }
}

fun box(): String = with(Probe()) {
    var limit = 3
    for (i in at(1)..at(limit) step at(2)) {
        limit += 10
        log += "i"
    }
    for (i in (at(4L) downTo at(3L)).reversed()) log += "<$i"
    if (at(9) in at(5)..at(6)) log += "in"
    if (at('b') !in at('c')..<at('a')) log += "out"
    if (log == "132ii43<3<4569cabout") "OK" else log
}
