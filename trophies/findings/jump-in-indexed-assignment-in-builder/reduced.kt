fun f() = iterator {
    while (true) {
        longArrayOf(continue)[0] += 1L
        yield(0)
    }
}
