fun box(): String {
    var log = ""
    var round = 0
    outer@ while (round < 5) {
        round++
        var inner = 0
        while (if (round == 2) continue@outer else inner < 2) {
            do {
                log += "$round$inner "
            } while (if (round == 3) break@outer else false)
            inner++
        }
        for (i in 0..(if (round == 1) continue else 1)) log += "never"
    }
    return if (log == "10 11 30 ") "OK" else log
}
