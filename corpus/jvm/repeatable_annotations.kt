// TARGET_BACKEND: JVM
@Repeatable
annotation class Route(val path: String, vararg val codes: Int = [200])

@Route("/a")
@Route("/b", 301, 302)
class Page {
    @Route("/c") @Route("/d", codes = [])
    fun show(@Route("/e") @Route("/f") depth: Int = 1) = depth
}

fun Array<Route>.describe() = joinToString("") { it.path + it.codes.sum() }

fun box(): String {
    val onClass = Page::class.java.getAnnotationsByType(Route::class.java).describe()
    val onMethod = Page::class.java.getMethod("show", Int::class.java).getAnnotationsByType(Route::class.java).describe()
    val text = onClass + onMethod + arrayOf(Route("/g")).describe() + Page().show()
    return if (text == "/a200/b603/c200/d0/g2001") "OK" else text
}
