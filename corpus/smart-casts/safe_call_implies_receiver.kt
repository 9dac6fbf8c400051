class Parcel(val content: Any?, val next: Parcel? = null) {
    fun weight() = 2
}

fun inspect(parcel: Parcel?): String {
    if (parcel?.next?.content is String) return parcel.next.content.take(parcel.weight())
    if (parcel?.weight() == 2 && (parcel.content as? List<*>)?.isNotEmpty() == true) {
        return "${parcel.content.size}"
    }
    parcel!!.content as Boolean
    return if (parcel.content) "yes" else "no"
}

fun box(): String {
    val parcels = listOf(Parcel(null, Parcel("glass")), Parcel(listOf(1)), Parcel(false))
    val text = parcels.joinToString { inspect(it) }
    return if (text == "gl, 1, no") "OK" else text
}
