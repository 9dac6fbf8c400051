fun box(): String {
    var log = ""
    outer@ for (row in 0..3) {
        var column = 0
        while (true) {
            try {
                try {
                    if (++column == 2) continue@outer
                    if (row == 2) break@outer
                } finally {
                    log += row
                    if (row == 1) break
                }
            } finally {
                log += "."
            }
        }
        log += "|"
    }
    return if (log == "0.0.1.|2.") "OK" else log
}
