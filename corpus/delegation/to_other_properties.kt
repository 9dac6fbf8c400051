class Settings(var timeout: Int) {
    var legacyTimeout: Int by this::timeout
    val shared: String by Defaults::profile
}

object Defaults {
    var profile = "basic"
}

var Settings.wait: Int by Settings::legacyTimeout

fun box(): String {
    val settings = Settings(5)
    var local by settings::wait
    local *= 3
    settings.legacyTimeout++
    Defaults.profile = "pro"
    val text = "${settings.timeout} $local ${settings.shared}"
    return if (text == "16 16 pro") "OK" else text
}
