data class Version(val major: Int, val minor: Int) : Comparable<Version> {
    override fun compareTo(other: Version) = if (major != other.major) major - other.major else minor - other.minor
    operator fun inc() = if (minor == 2) Version(major + 1, 0) else copy(minor = minor + 1)
}

operator fun OpenEndRange<Version>.iterator() = object : Iterator<Version> {
    private var current = start
    override fun hasNext() = current in this@iterator
    override fun next() = current++
}

fun box(): String {
    var text = ""
    for ((major, minor) in Version(1, 1)..<Version(2, 1)) text += "$major.$minor "
    val clamped = Version(9, 0).coerceIn(Version(1, 0)..Version(2, 2))
    return if (text == "1.1 1.2 2.0 " && clamped == Version(2, 2)) "OK" else text
}
