inline fun guarded(cleanup: () -> Unit, body: () -> Int): Int {
    try {
        return body()
    } finally {
        cleanup()
    }
}

fun decide(mode: Int, log: StringBuilder): Int {
    for (round in 0..1) {
        guarded({ log.append(round); if (mode == 1) return 10 }) {
            guarded({ if (mode == 2 && round == 0) continue }) { return round }
        }
    }
    return -1
}

fun box(): String {
    val log = StringBuilder()
    val results = (0..2).map { decide(it, log) }
    return if (results == listOf(0, 10, 1) && log.toString() == "0001") "OK" else "$results $log"
}
