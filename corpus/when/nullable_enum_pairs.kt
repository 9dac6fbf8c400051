enum class Light { RED, AMBER, GREEN }

fun Light?.after(emergency: Boolean?): Light? = when (emergency) {
    true -> null
    false, null -> when (this) {
        null, Light.AMBER -> Light.RED
        Light.RED -> Light.GREEN
        Light.GREEN -> Light.AMBER
    }
}

fun box(): String {
    var light: Light? = null
    val seen = listOf(false, null, false, true, null).map { emergency ->
        light = light.after(emergency)
        light?.name?.first() ?: '-'
    }
    return if (seen.joinToString("") == "RGA-R") "OK" else seen.toString()
}
