class Journal {
    companion object {
        val lines = mutableListOf<String>()
    }
}

abstract class Service(name: String) {
    val position = Journal.lines.apply { add(name) }.size
}

object Database : Service("db") {
    object Cache : Service("cache")
}

object Web : Service("web${Database.position}")

fun box(): String {
    Journal.lines += "start"
    val positions = listOf(Database.Cache, Web, Database, Web).map(Service::position)
    return if (positions == listOf(2, 4, 3, 4) && Journal.lines.last() == "web3") "OK" else "${Journal.lines}"
}
