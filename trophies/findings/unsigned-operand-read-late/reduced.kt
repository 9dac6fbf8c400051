fun box(): String {
    var total = 5u
    total -= if (total > 0u) { total = 1u; 2u } else 0u
    return if (total == 3u) "OK" else "Fail: $total"
}
