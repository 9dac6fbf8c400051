@JvmInline
value class Raw(val bits: Short)

@JvmInline
value class Checked(val raw: Raw?) {
    fun orZero(): Int = raw?.bits?.toInt() ?: 0
}

data class Reading(val now: Checked, val before: Checked? = null, val raw: Raw = Raw(1))

fun box(): String {
    val first = Reading(Checked(Raw(300)))
    val second = first.copy(now = Checked(null), before = first.now)
    val (now, before) = second
    if (first == second || second != second.copy()) return "equality"
    if (now.orZero() + before!!.orZero() != 300) return "components"
    val text = second.toString()
    return if (text == "Reading(now=Checked(raw=null), before=Checked(raw=Raw(bits=300)), raw=Raw(bits=1))") "OK" else text
}
