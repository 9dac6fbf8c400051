fun box(): String {
    var next = 1L
    val isIn = next-- - 1 in next..<1L
    return if (isIn) "Fail" else "OK"
}
