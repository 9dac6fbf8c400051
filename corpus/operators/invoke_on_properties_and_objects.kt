class Router {
    val routes = mutableListOf<String>()
    val get = Verb("GET")
    val log: String.(Int) -> Unit = { routes += "$this=$it" }

    inner class Verb(private val name: String) {
        operator fun invoke(path: String, status: () -> Int = { 200 }) = "$name$path".log(status())
    }
}

operator fun <T> Router.invoke(setUp: Router.() -> T) = setUp()
operator fun Int.invoke(offset: Int) = this + offset

fun box(): String {
    val routes = Router()() {
        get("/a")
        get("/b") { 400(4) }
        log("raw", 1)
        routes
    }
    return if (routes == listOf("GET/a=200", "GET/b=404", "raw=1")) "OK" else routes.toString()
}
