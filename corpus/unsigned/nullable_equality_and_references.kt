class Port(var number: UShort?) {
    val isPrivileged get() = number?.let { it < 1024u } ?: false
}

fun <T> same(left: T, right: T) = left == right

fun box(): String {
    val ports = listOf(80, 65535, null).map { Port(it?.toUShort()) }
    val number = Port::number
    number.set(ports[2], number(ports[1])?.inc())
    val total = ports.mapNotNull(number).map(UShort::toUInt).reduce(UInt::plus)
    if (same<Any>(1u, 1) || same<Any>(1u, 1uL) || !same(ports[2].number, 0u)) return "equality"
    val flags = ports.map(Port::isPrivileged)
    return if (total == 65615u && flags == listOf(true, false, true)) "OK" else "$total $flags"
}
