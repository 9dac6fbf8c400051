import kotlin.properties.Delegates

open class Thermostat(val log: MutableList<String>) {
    open var target: Int by Delegates.vetoable(20) { _, _, new -> new in 5..30 }
    var room: String by Delegates.notNull()
}

class Logged : Thermostat(mutableListOf()) {
    override var target: Int by Delegates.observable(0) { property, old, new ->
        super.target = new
        log += "${property.name}:$old>$new=${super.target}"
    }
}

fun box(): String {
    val thermostat: Thermostat = Logged().apply { room = "hall" }
    thermostat.target = 25
    thermostat.target += 25
    val text = thermostat.room + thermostat.log
    return if (text == "hall[target:0>25=25, target:25>50=25]") "OK" else text
}
